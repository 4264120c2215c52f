"""Shrinks a case's program and settings together, while it shows the same failure."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from qfuzz.crashes.bucket import gate_family
from qfuzz.crashes.reduce import simpler_cases, simpler_ops
from qfuzz.crashes.reduce.sites import edited, sites
from qfuzz.crashes.reduce.size import size_of
from qfuzz.crashes.reduce.trial import Spent, Trial
from qfuzz.program.expressions import BadAngle
from qfuzz.program.features import gate_names
from qfuzz.program.form import Block, Gate, Op, Program
from qfuzz.program.gates import GATES
from qfuzz.program.validate import is_valid
from qfuzz.program.walk import qubits_of
from qfuzz.targets.settings import Case


class Reducer:
    """Holds the best case so far. Its passes only propose. `slips` forbids a step from one case to another."""

    def __init__(self, case: Case, trial: Trial, slips: Callable[[Case, Case], bool] | None = None) -> None:
        self.best, self.trial, self._slips = case, trial, slips
        self.finished = False  # no proposal is left, as opposed to the allowance having ended
        self._size = size_of(case)
        self._tried = {case}

    def run(self) -> Case:
        with contextlib.suppress(Spent):
            before = None
            while before != self.best:
                before = self.best
                # Deletions come first: they pay most, and make every later call cheaper.
                self._programs(simpler_cases.fewer_symbols)
                self._drop_qubits()
                self._drop_operations()
                self._settings()
                self._each_operation(simpler_ops.unwrapped)
                self._programs(simpler_cases.fewer_wires)
                self._programs(simpler_cases.plainer_names)
                if before == self.best:
                    self._programs(simpler_cases.plainer_together)
                    self._plainer_gates()
                    self._each_operation(simpler_ops.by_matrix)
                    self._each_operation(simpler_ops.plainer_details)
                if before == self.best:
                    self._programs(simpler_cases.without_pairs)
                    any(map(self._take, simpler_cases.respelled(self.best)))
            self.finished = True
        return self.best

    def _take(self, case: Case, *, vouched: bool = False) -> bool:
        """`vouched` is for proposals whose simplicity the order cannot see."""
        size = size_of(case)
        if size > self._size or (size == self._size and not vouched) or case in self._tried:
            return False
        self._tried.add(case)
        if (self._slips and is_valid(case.program) and self._slips(self.best, case)) or not self.trial.shows(case):
            return False
        self.best, self._size = case, size
        return True

    def _take_program(self, program: Program) -> bool:
        return self._take(replace(self.best, program=program))

    def _programs(self, propose: Callable[[Program], Iterable[Program]]) -> None:
        while any(map(self._take_program, _until_bad_angle(propose(self.best.program)))):
            pass

    def _settings(self) -> None:
        compiler = self.trial.target.compiler
        while any(self._take(replace(self.best, settings=new)) for new in simpler_cases.simpler_settings(self.best)):
            pass
        while any(
            self._take(replace(self.best, settings=new), vouched=True)
            for new in compiler.simpler_settings(self.best.settings)
        ):
            pass
        while any(self._take(new, vouched=True) for new in simpler_cases.plainer_spelling(self.best)):
            pass

    def _drop_qubits(self) -> None:
        used = qubits_of(self.best.program.body)
        for qubit in sorted(used, reverse=True) if 2 < len(used) <= 12 else ():
            program = self.best.program
            self._take_program(replace(program, body=tuple(op for op in program.body if qubit not in qubits_of([op]))))

    def _drop_operations(self) -> None:
        chunk = max(1, len(sites(self.best.program)) // 2)
        while chunk:
            end = len(sites(self.best.program))
            while end > 0:
                start = max(0, end - chunk)
                self._take_program(edited(self.best.program, dict.fromkeys(range(start, end), ())))
                end = min(start, len(sites(self.best.program)))
            chunk //= 2

    def _each_operation(self, propose: Callable[[Op], Iterable[Block]]) -> None:
        number = len(sites(self.best.program)) - 1
        while number >= 0:
            program = self.best.program
            proposals = (edited(program, {number: block}) for block in propose(sites(program)[number]))
            if not any(map(self._take_program, _until_bad_angle(proposals))):
                number -= 1
            number = min(number, len(sites(self.best.program)) - 1)

    def _plainer_gates(self) -> None:
        for name in sorted({name.removesuffix("dg") for name in gate_names(self.best.program)}):
            self._replace_gate(name, simpler_cases.renamed_together(self.best.program, name))
        for number in reversed(range(len(sites(self.best.program)))):
            program = self.best.program
            for op in sites(program)[number : number + 1]:
                proposals = (
                    (gate.name, edited(program, {number: (gate,)})) for gate in simpler_ops.plain_stand_ins(op)
                )
                self._replace_gate(op.name if isinstance(op, Gate) else "", proposals)

    def _replace_gate(self, old: str, proposals: Iterable[tuple[str, Program]]) -> None:
        """A gate of another family may set off another bug of the same pass, and reduction would slip over to that.

        So it is taken only where a second, unlike gate serves too, which shows that the gate's kind does not matter.
        """
        held: tuple[str, Case] | None = None
        relatives = []
        for name, program in proposals:
            case = replace(self.best, program=program)
            kind = name if GATES[name].num_qubits > 1 else gate_family(name)
            if gate_family(name) == gate_family(old):
                if held is None and self._take(case):
                    return
                relatives.append(case)
            elif held is not None:
                if kind != held[0] and self.trial.shows(case) and self._take(held[1]):
                    return
            elif size_of(case) < self._size and case not in self._tried:
                if self.trial.shows(case):
                    held = kind, case
                else:
                    self._tried.add(case)
        if held is not None:
            self._tried.add(held[1])
            any(map(self._take, relatives))


def _until_bad_angle(programs: Iterable[Program]) -> Iterator[Program]:
    """Binding a simplified angle can divide by zero, which only ends that line of proposals."""
    with contextlib.suppress(BadAngle):
        yield from programs
