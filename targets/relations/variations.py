"""Transformations of settings: each turns a case that passed into another case, or raises `Declined`.

They know no compiler. A new value comes from another of the compiler's own draws, and its recipe guards the result.
"""

from __future__ import annotations

import contextlib
import random
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from qfuzz.program.form import Data, Program
from qfuzz.program.walk import bound
from qfuzz.targets.compiler import Compiler, Declined
from qfuzz.targets.devices import SHAPES, components
from qfuzz.targets.settings import Case, Device, Settings, Step

COMPILING = ("preset", "pass", "sequence")  # the categories of subject that turn a circuit into a circuit
DRAWS = 6


@dataclass(frozen=True)
class Variant:
    """A case with the subject that it tests. `allowed` holds the subjects that the run may test."""

    compiler: Compiler
    allowed: Collection[str]
    subject: str
    case: Case

    @property
    def category(self) -> str:
        return self.compiler.subjects[self.subject].category

    def under(self, settings: Settings, subject: str | None = None) -> Variant:
        return replace(self, subject=subject or self.subject, case=Case(self.case.program, settings))

    def on(self, program: Program) -> Variant:
        return replace(self, case=replace(self.case, program=program))

    def others(self, category: str) -> list[str]:
        subjects = self.compiler.subjects.values()
        return [
            s.name for s in subjects if s.category == category and s.name in self.allowed and s.name != self.subject
        ]

    def draws(self, subjects: Sequence[str], rng: random.Random) -> Iterator[Variant]:
        for subject in rng.choices(subjects, k=DRAWS) if subjects else ():
            with contextlib.suppress(Declined):
                yield self.under(self.compiler.draw(subject, self.case.program, rng), subject)


def _with_step(settings: Settings, at: int, step: Step) -> Settings:
    return replace(settings, steps=(*settings.steps[:at], step, *settings.steps[at + 1 :]))


def _last_with(settings: Settings, option: str) -> int | None:
    return next((at for at, step in reversed(list(enumerate(settings.steps))) if option in step.options), None)


def _has_other_basis(drawn: Device, device: Device) -> bool:
    """A basis is drawn to suit one kind of coupling, so that must be the same."""
    is_alike = (drawn.edges is None, drawn.directed) == (device.edges is None, device.directed)
    return is_alike and drawn.basis not in ((), device.basis)


def another_basis(variant: Variant, rng: random.Random) -> Variant:
    settings, device = variant.case.settings, variant.case.settings.device
    at = _last_with(settings, "gateset")
    if at is None and not (device and device.basis):
        raise Declined("the settings name no gate set")
    kin = variant.others("preset") if at is not None and variant.category == "preset" else []
    for donor in variant.draws([variant.subject, *kin], rng):
        other = donor.case.settings
        if at is not None:
            # The step's other options go with its gate set.
            step, place = settings.steps[at], _last_with(other, "gateset")
            given = step if place is None else other.steps[place]
            if given.name == step.name and given.options["gateset"] != step.options["gateset"]:
                return variant.under(_with_step(settings, at, given), donor.subject)
        elif device and (drawn := other.device) and _has_other_basis(drawn, device):
            changed = replace(device, basis=drawn.basis, options=drawn.options)  # the options go with the basis
            return variant.under(replace(settings, device=changed))
    raise Declined("no other gate set was drawn")


def another_coupling_map(variant: Variant, rng: random.Random) -> Variant:
    device, width = variant.case.settings.device, max(2, variant.case.program.num_qubits)
    if device is None or device.edges is None:
        raise Declined("the settings have no coupling map")
    size = rng.randint(width, width * 3 // 2)
    label = rng.sample(range(size), size)
    edges = tuple((label[first], label[second]) for first, second in rng.choice(SHAPES)(size))
    return variant.under(replace(variant.case.settings, device=replace(device, num_qubits=size, edges=edges)))


def another_level(variant: Variant, rng: random.Random) -> Variant:
    if variant.category != "preset":
        raise Declined("only a preset has levels")
    settings = variant.case.settings
    if (at := _last_with(settings, "optimization_level")) is None:
        return _first(variant.draws(variant.others("preset"), rng))
    step = settings.steps[at]
    level = rng.choice([level for level in range(4) if level != step.options["optimization_level"]])
    return variant.under(_with_step(settings, at, replace(step, options=Data(step.options, optimization_level=level))))


def another_simulator(variant: Variant, rng: random.Random) -> Variant:
    """A compilation has run on the reference so far, so any of the SDK's simulators is another."""
    donors = variant.draws(variant.others("simulator"), rng)
    if variant.category == "simulator":
        return _first(donors)
    _require_compiling(variant)
    for donor in donors:
        longer = replace(variant.case.settings, steps=variant.case.settings.steps + donor.case.settings.steps[-1:])
        with contextlib.suppress(Declined):
            variant.compiler.recipe(variant.case.program, longer)
            return variant.under(longer, donor.subject)
    raise Declined("no simulator takes the compiled program")


def qasm_round_trip(variant: Variant, rng: random.Random) -> Variant:
    """The compiler imports the program before compiling it, or exports the result, which qfuzz reads back."""
    _require_compiling(variant)
    compiler, settings = variant.compiler, variant.case.settings
    before, after = (
        [name for name in names if name in variant.allowed] for names in (compiler.importers, compiler.exporters)
    )
    for donor in variant.draws(before + after, rng):
        extra = tuple(step for step in donor.case.settings.steps if step.name == donor.subject)
        longer = replace(settings, steps=extra + settings.steps if donor.subject in before else settings.steps + extra)
        with contextlib.suppress(Declined):
            compiler.recipe(variant.case.program, longer)
            return variant.under(longer)
    raise Declined("no format goes with these steps")


def another_seed(variant: Variant, rng: random.Random) -> Variant:
    settings = variant.case.settings
    if (at := _last_with(settings, "seed")) is None:
        raise Declined("the settings have no seed")
    step = settings.steps[at]
    return variant.under(_with_step(settings, at, replace(step, options=Data(step.options, seed=rng.randrange(1000)))))


def compile_twice(variant: Variant, rng: random.Random) -> Variant:
    _require_compiling(variant)
    device = variant.case.settings.device
    if device and device.edges and len(components(device.num_qubits, device.edges)) > 1:
        raise Declined("the first output is as wide as the device, so it fits no connected part")
    return variant.under(replace(variant.case.settings, steps=variant.case.settings.steps * 2))


def bind_first(variant: Variant, rng: random.Random) -> Variant:
    program = variant.case.program
    if not program.bindings:
        raise Declined("the program has no symbols")
    return variant.on(bound(program, rng.choice(program.bindings)))


def _require_compiling(variant: Variant) -> None:
    if variant.category not in COMPILING:
        raise Declined("the case compiles nothing")


def _first(variants: Iterator[Variant]) -> Variant:
    for variant in variants:
        return variant
    raise Declined("nothing else takes this program")


VARIATIONS: dict[str, Callable[[Variant, random.Random], Variant]] = {
    vary.__name__.replace("_", "-"): vary
    for vary in (
        another_basis,
        another_coupling_map,
        another_level,
        another_simulator,
        qasm_round_trip,
        another_seed,
        compile_twice,
        bind_first,
    )
}
