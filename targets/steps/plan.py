"""Follows a program through steps: checks their preconditions, writes their source and folds their contracts."""

from __future__ import annotations

import functools
import operator
from typing import TYPE_CHECKING

from qfuzz.program.form import NO_DATA, Data, Program
from qfuzz.targets.compiler import Declined
from qfuzz.targets.contract import EXACT, Contract
from qfuzz.targets.settings import Device, Step
from qfuzz.targets.steps.entry import Entry, State, Use

if TYPE_CHECKING:
    from qfuzz.targets.steps.compiler import StepCompiler


class Plan:
    """`uses` holds the steps so far, `sources` the source of each, and `state` what is known after the last."""

    def __init__(self, compiler: StepCompiler, program: Program, device: Device | None, traced: bool = False) -> None:
        self.compiler, self.program, self.device, self.traced = compiler, program, device, traced
        self.state = compiler.initial_state(program)
        self.uses: list[Use] = []
        self.sources: list[str] = []

    @property
    def contract(self) -> Contract:
        return functools.reduce(operator.and_, [use.resolve(use.entry.contract) for use in self.uses] or [EXACT])

    def next_use(self, entry: Entry, options: Data = NO_DATA) -> Use:
        previous = self.uses[-1] if self.uses else None
        return Use(entry, options, self.state, self.device, self.program, self.compiler, previous, self.traced)

    def append(self, step: Step) -> None:
        """Raises `Declined`, and changes nothing, unless the step may come next."""
        use = self.next_use(self.compiler.entry(step.name), step.options)
        _check_options(use)
        self.append_use(use)

    def append_use(self, use: Use) -> None:
        """The same, for options that come from the entry's own choices."""
        use.entry = use.entry.given(use.options)
        _check_preconditions(use)
        self.compiler.check(use)
        source = use.resolve(use.entry.source)
        self.state = self.compiler.infer(use, _state_after(use))
        self.uses.append(use)
        self.sources.append(source)


def _check_options(use: Use) -> None:
    entry = use.entry
    for key, value in use.options.items():
        option = entry.choices.get(key)
        if option is None or not (value == option.default or use.compiler.has_option(entry, key)):
            raise Declined(f"this release's {entry.name} has no option {key!r}")
        if not option.allows(value):
            raise Declined(f"{entry.name} has no choice {value!r} for {key}")


def _check_preconditions(use: Use) -> None:
    entry, state, previous = use.entry, use.state, use.previous
    if previous and (entry.first or previous.entry.last):
        raise Declined(f"{entry.name} cannot follow {previous.entry.name}")
    if not entry.unprepared and not state.is_within(use.resolve(entry.accepts)):
        raise Declined(f"{entry.name} does not take these gates")
    if state.width > entry.max_width:
        raise Declined(f"{entry.name} does not take so many qubits")
    if not state.has(use.resolve(entry.needs)) or not all(condition(use) for condition in entry.conditions):
        raise Declined(f"a precondition of {entry.name} does not hold")


def _state_after(use: Use) -> State:
    entry, state = use.entry, use.state
    facts = state.facts & ~use.resolve(entry.breaks) | use.resolve(entry.gives)
    return State(facts, entry.width(use) if entry.width else state.width, use.resolve(entry.output_gates))
