"""A command, with its host."""

from __future__ import annotations

import copy
import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

from qfuzz.program.form import Data, Gate, Program
from qfuzz.program.gates import GATES
from qfuzz.targets.client import NEVER, Reply, TargetError
from qfuzz.targets.command.compiler import Command, command_terms
from qfuzz.targets.command.line import CommandLine
from qfuzz.targets.compiler import Compiler, Declined, HostInfo, Recipe
from qfuzz.targets.host.answers import Raised
from qfuzz.targets.own.promise import Promise
from qfuzz.targets.settings import Settings
from qfuzz.targets.target import Target, TargetSpec

TRIAL_SECONDS = 5.0


class CommandTarget(Target):
    """Its version is a digest of the command's files, so a campaign replays its findings after a rebuild."""

    def __init__(self, spec: TargetSpec, folder: str, options: Data, deadline: float = NEVER) -> None:
        self._line, self._terms = CommandLine.find(spec.command or "", folder), command_terms(options)
        super().__init__(spec, Command, arguments=[json.dumps({"QFUZZ_FOLDER": folder})], deadline=deadline)
        self.toolkit = "qfuzz.targets.command.hosted.proving"
        self._digest = self._line.digest(repr(sorted(options.items())))

    def compose(self, info: HostInfo) -> Compiler:
        return Command(info, self._line, self._terms)

    @property
    def promises(self) -> dict[str, Promise]:
        return {self.compiler.title: self._terms.promise}

    def under(self, words: str) -> CommandTarget:
        """The same command in the same host, held to other words."""
        other = copy.copy(self)
        other._terms = command_terms(Data(qasm=self._terms.version, contract=words))
        other.compiler = other.compose(self.compiler.info)
        other.render = other.compiler.render
        return other

    @property
    def version(self) -> str:
        return f"0+cmd{self._digest}"

    def run(self, program: Program, recipes: Sequence[Recipe | None], limit: float) -> Iterator[Reply]:
        """The host's clock for a call does not see its children, and the command is all that a task costs."""
        for reply, recipe in zip(super().run(program, recipes, limit), recipes, strict=True):
            yield replace(reply, seconds=reply.cost) if recipe else reply

    def check_gates(self) -> None:
        """A command that exits with an error on each of a few lone gates is taken to be wrongly written."""
        message = None
        for name in sorted(self.compiler.profile.gates - {"gphase"}, key=lambda name: (name not in ("h", "cx"), name))[
            :3
        ]:
            width = GATES[name].num_qubits
            program = Program.of(width, [Gate(name, tuple(range(width)), (0.5,) * len(GATES[name].params))])
            try:
                (reply,) = self.run(program, [self.compiler.recipe(program, Settings())], TRIAL_SECONDS)
            except Declined:
                continue
            raised = reply.answer if isinstance(reply.answer, Raised) else None
            if raised is not None and "MachineFailed" in raised.classes:
                raise TargetError(f"{self.spec}: {raised.message}")
            if raised is None or "CommandFailed" not in raised.classes:
                return
            message = raised.message
        if message is not None:
            raise TargetError(f"{self.spec} fails on programs of one gate: {message}; check it and --cmd-gates")
