"""Random settings: a step's options, the steps that lead up to it, and sequences of steps."""

from __future__ import annotations

import contextlib
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from qfuzz.program.form import NO_DATA, Data, Program
from qfuzz.targets.compiler import Declined
from qfuzz.targets.settings import Device, Settings, Step
from qfuzz.targets.steps.entry import UNLIMITED, DeviceDrawer, Entry, LeadIns, Use
from qfuzz.targets.steps.plan import Plan

if TYPE_CHECKING:
    from qfuzz.targets.steps.compiler import StepCompiler


@dataclass(frozen=True)
class Sequences:
    """How a compiler's subject `sequence` is drawn."""

    shortest: int = 2
    longest: int = 4
    spare: int = 6  # further steps to try in place of those that do not fit
    idle: float = 0.0  # how often a step is kept although it has nothing to do
    repeat: float = 0.0  # how often a step comes twice
    lead_ins: bool = False  # whether each step gets its variations and the steps that give it work
    device: DeviceDrawer | None = None  # in place of that of the first step which needs one
    share: float = 1.0


class Draft(Plan):
    """Settings under construction. Unless one is given, the device is drawn when a step first needs it."""

    def __init__(
        self, compiler: StepCompiler, program: Program, rng: random.Random, device: Device | None = None
    ) -> None:
        super().__init__(compiler, program, device)
        self.rng = rng
        self._subjects_device: DeviceDrawer | None = None

    def settings(self) -> Settings:
        return Settings(tuple(Step(use.entry.name, use.options) for use in self.uses), self.device)

    def add_subject(self, entry: Entry, **given: Any) -> None:
        """The step under test, among others that give it work or follow up on it."""
        if not self._has_work(entry, self.compiler.idle):
            raise Declined(f"{entry.name} has nothing to do on this program")
        self._subjects_device = entry.device
        self._lead_up_to(entry)
        self.add(entry, **given)
        self._add_where_they_fit(self._pick(entry.after))

    def add_sequence(self) -> None:
        shape, rng = self.compiler.sequences, self.rng
        self._subjects_device = shape.device
        length, added = rng.randint(shape.shortest, shape.longest), 0
        for entry in rng.choices(*self.compiler.chainable, k=length + shape.spare):
            if added < length and self._has_work(entry, shape.idle):
                with self._undone_if_declined():
                    if shape.lead_ins:
                        self._lead_up_to(entry)
                    count = 2 if rng.random() < shape.repeat else 1
                    for _ in range(count):
                        self.add(entry)
                    added += count
        if len(self.uses) < 2:
            raise Declined("no sequence suits this program")

    def add(self, entry: Entry, is_lead_in: bool = False, **given: Any) -> None:
        """The step with random options, after those that meet its needs. An option given as None is left out.

        Needs may depend on listed choices, and what a function draws may depend on the circuit, so they come in turn.
        """
        use = self.next_use(entry)
        options = self._draw_options(use, is_lead_in, by_function=False) | given
        use.options = _stored(entry, options)
        is_prepared = is_lead_in or not entry.unprepared or self.rng.random() >= entry.unprepared
        self._prepare(use, is_prepared)
        use = self.next_use(entry, use.options)
        if drawn := self._draw_options(use, is_lead_in, by_function=True):
            use.options = _stored(entry, drawn | options)
        if entry.adjust:
            use.options = _stored(entry, {**use.options, **entry.adjust(self.rng, use)})
        self.append_use(use)

    def add_fixed(self, step: Step) -> None:
        """The step with the options that it has, after those that meet its needs."""
        self._prepare(self.next_use(self.compiler.entry(step.name), step.options))
        self.append(step)

    def _draw_options(self, use: Use, is_lead_in: bool, by_function: bool) -> dict[str, Any]:
        return {
            key: option.draw(self.rng, use)
            for key, option in use.entry.choices.items()
            if callable(option.values) == by_function
            and (option.for_lead_ins or not is_lead_in)
            and self.rng.random() < option.chance
            and self.compiler.has_option(use.entry, key)
        }

    def _has_work(self, entry: Entry, idle: float) -> bool:
        return entry.wants is None or bool(entry.wants(self.next_use(entry))) or self.rng.random() < idle

    def _lead_up_to(self, entry: Entry) -> None:
        use = self.next_use(entry)
        self._require_feasible(use)
        for name, chance in self.compiler.variations(entry):
            if self.rng.random() < chance and not entry.first:
                other = self.compiler.entry(name)
                if not self.next_use(other).resolve(other.breaks) & use.resolve(entry.needs) and self._has_work(
                    other, 0
                ):
                    self._add_where_they_fit([name])
        self._add_where_they_fit(self._pick(entry.before))

    def _require_feasible(self, use: Use) -> None:
        """Declines early where no leading step can help."""
        entry = use.entry
        if use.resolve(entry.needs) & ~self.state.facts & ~self.compiler.providable:
            raise Declined(f"a precondition of {entry.name} cannot be met")
        if self.state.width > entry.max_width or (
            entry.max_size < UNLIMITED and self.compiler.size(use) > entry.max_size
        ):
            raise Declined(f"the program is too large for {entry.name}")

    def _prepare(self, use: Use, is_prepared: bool = True) -> None:
        entry = use.entry
        self._require_feasible(use)
        if entry.device and not self.device:
            self.device = use.device = (self._subjects_device or entry.device)(self.rng, use)
        wanted = use.resolve(entry.needs) | (use.resolve(entry.prefers) if is_prepared else 0)
        for fact, providers in self.compiler.providers.items() if wanted else ():
            if fact & wanted & ~self.state.facts:
                for step in self._pick(providers):
                    self._add_lead_in(step)
        gates = use.resolve(entry.accepts)
        if gates and is_prepared and not self.state.is_within(gates):
            self._add_lead_in(self.compiler.translation(gates, self.rng))

    def _pick(self, lead_ins: LeadIns) -> Iterable[str | Step]:
        if callable(lead_ins):
            return lead_ins(self)
        return self.rng.choice(lead_ins) if lead_ins else ()

    def _add_lead_in(self, step: str | Step) -> None:
        if isinstance(step, Step):
            self.add_fixed(step)
        else:
            self.add(self.compiler.entry(step), is_lead_in=True)

    def _add_where_they_fit(self, steps: Iterable[str | Step]) -> None:
        for step in steps:
            with self._undone_if_declined():
                self._add_lead_in(step)

    @contextlib.contextmanager
    def _undone_if_declined(self) -> Iterator[None]:
        state, device, count = self.state, self.device, len(self.uses)
        try:
            yield
        except Declined:
            self.state, self.device = state, device
            del self.uses[count:], self.sources[count:]


def _stored(entry: Entry, options: dict[str, Any]) -> Data:
    """The options as settings hold them: in the table's order, and without defaults."""
    kept = ((key, options.get(key), option.default) for key, option in entry.choices.items())
    return (
        Data({key: value for key, value, default in kept if value is not None and value != default})
        if options
        else NO_DATA
    )
