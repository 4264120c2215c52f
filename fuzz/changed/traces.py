"""Runs subjects on a few programs each, and keeps the lines of the changed files that every call ran."""

from __future__ import annotations

import contextlib
import itertools
import random
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from qfuzz import corpus
from qfuzz.generators import grammar
from qfuzz.generators.base import Request
from qfuzz.generators.registry import GENERATORS, nth_program
from qfuzz.program.form import Program
from qfuzz.program.walk import count_ops
from qfuzz.targets.compiler import CONSTRUCTION, Declined
from qfuzz.targets.host.answers import Coverage, NotRun
from qfuzz.targets.target import Target

CALL_LIMIT = 1.5  # CPU seconds; a subject's first call pays for imports
CALL_SECONDS = 0.015  # what a subject may spend for each call of its quota, beyond its slowest
PROGRAMS_PER_ROUND = 100  # a choosy subject declines most
PROGRAMS_PER_SEARCH, SEARCH_QUOTA = 2000, 100
CLOSER_LOOK = 5  # times the quota, for a subject that is likely to run the change
MOST_OPS, MOST_QUBITS = 40, 10


@dataclass(frozen=True)
class Call:
    """By file: the lines that ran, and how deep in the stack the file was first met."""

    seconds: float
    lines: Mapping[str, frozenset[int]]
    depths: Mapping[str, int]


@dataclass
class Trace:
    """`names` are those of the modules and native functions that the subject ran."""

    calls: list[Call] = field(default_factory=list)
    names: set[str] = field(default_factory=set)
    lines: dict[str, set[int]] = field(default_factory=dict)  # of all calls, by file
    is_likely: bool = False  # to run the change: it runs a changed file, or is named like one

    def wants_more(self, quota: int) -> bool:
        quota *= CLOSER_LOOK if self.is_likely else 1
        seconds = sorted(call.seconds for call in self.calls)
        has_hung = bool(seconds) and seconds[-1] >= 0.9 * CALL_LIMIT
        return len(seconds) < quota and sum(seconds[:-1]) < quota * CALL_SECONDS and not has_hung


class Tracer:
    def __init__(
        self, target: Target, subjects: Collection[str], files: Collection[str], seed: int, *, with_names: bool
    ) -> None:
        self.traces = {subject: Trace() for subject in subjects}
        self._target, self._files, self._with_names = target, sorted(files), with_names
        self._rng, self._programs = random.Random(seed), _programs(target, seed)

    def clock(self) -> float:
        return time.process_time() + self._target.host.cpu_seconds

    def extend(self, quota: int, until: float) -> None:
        """Brings each subject up to `quota` calls, unless the clock passes `until` first."""
        for program in itertools.islice(self._programs, PROGRAMS_PER_ROUND):
            self._offer(program, [subject for subject, trace in self.traces.items() if trace.wants_more(quota)], until)

    def search(self, is_found: Callable[[], bool], until: float) -> None:
        """Offers many programs to the subjects that are likely to run the change, and those that have taken none."""
        for program in itertools.islice(self._programs, PROGRAMS_PER_SEARCH):
            open_ones = [name for name, trace in self.traces.items() if trace.is_likely or not trace.calls]
            open_ones = [name for name in open_ones if self.traces[name].wants_more(SEARCH_QUOTA)]
            if found := is_found():  # one subject's luck must not shut out another that is as likely
                open_ones = [name for name in open_ones if self.traces[name].is_likely and not self.traces[name].lines]
            if self.clock() > until or (found and not open_ones):
                return
            self._offer(program, open_ones, until)
            self._offer_tailored(open_ones, until)

    def _offer_tailored(self, subjects: Collection[str], until: float) -> None:
        """One of the choosy subjects, most often a likely one, gets a program that is made for it."""
        compiler = self._target.compiler
        choosy = [name for name in subjects if name in compiler.subjects and compiler.subjects[name].wants]
        if choosy:
            name = self._rng.choices(choosy, [CLOSER_LOOK if self.traces[one].is_likely else 1 for one in choosy])[0]
            program = grammar.generate(self._rng, Request(compiler.profile, wants=compiler.subjects[name].wants))
            self._offer(program, [name] * _is_small(program), until)

    def _offer(self, program: Program, subjects: Iterable[str], until: float) -> None:
        for subject in subjects:
            if self.clock() <= until:
                with contextlib.suppress(Declined):
                    self._call(subject, program)

    def _call(self, subject: str, program: Program) -> None:
        compiler = self._target.compiler
        task: dict[str, object] = {"files": self._files, "with_names": self._with_names}
        if subject != CONSTRUCTION:
            recipe = compiler.recipe(program, compiler.draw(subject, program, self._rng))
            task |= {"source": recipe.source, "guard": recipe.guard}
        (reply,) = self._target.host.ask("trace", [task], CALL_LIMIT, build=self._target.render(program))
        if reply.kind is not NotRun:
            answer = reply.answer if isinstance(reply.answer, Coverage) else Coverage({}, {}, [])
            trace = self.traces[subject]
            lines = {file: frozenset(numbers) for file, numbers in answer.lines.items()}
            trace.calls.append(Call(reply.seconds, lines, answer.depths))
            for file, numbers in lines.items():
                trace.lines.setdefault(file, set()).update(numbers)
            trace.is_likely |= bool(lines)
            trace.names.update(answer.names)


def _is_small(program: Program) -> bool:
    return count_ops(program) <= MOST_OPS and program.num_qubits <= MOST_QUBITS


def _programs(target: Target, seed: int) -> Iterator[Program]:
    request = Request(target.compiler.profile, corpus.shipped())
    generators = [generator for generator in GENERATORS.values() if generator.share]
    for index, generator in enumerate(itertools.cycle(generators)):
        program = nth_program(generator, request, seed, index)
        if _is_small(program):
            yield program
