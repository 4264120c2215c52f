"""A compiler that is described by tables of steps."""

from __future__ import annotations

import contextlib
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

from qfuzz.program.features import features_of, gate_names
from qfuzz.program.form import Data, Program, per_program
from qfuzz.program.wants import NO_WANTS, Wants
from qfuzz.targets.compiler import Compiler, Declined, Recipe, Subject
from qfuzz.targets.settings import Settings, Step
from qfuzz.targets.steps.drawing import Draft, Sequences
from qfuzz.targets.steps.entry import Category, Entry, Gates, LeadIns, State, Use
from qfuzz.targets.steps.plan import Plan
from qfuzz.targets.steps.signatures import REPEATED, Parameter, parameters, with_repetition, with_signature
from qfuzz.targets.steps.steadiness import steady

SEQUENCE = "sequence"
_ISOLATING_DRAWS = 8
_gates_and_features = per_program(lambda program: gate_names(program) | features_of(program))


@dataclass(frozen=True)
class Composite:
    """A subject that is not simply one entry, such as a preset at one level. `draw` adds its steps to the draft."""

    name: str
    category: Category
    share: float
    draw: Callable[[Draft], None]
    stated_wants: Wants = NO_WANTS


class StepCompiler(Compiler):
    """A subclass needs only `tables` and `render`. The other attributes and the hooks below have plain defaults."""

    tables: ClassVar[Sequence[Entry]]
    category_shares: ClassVar[Mapping[str, float]] = {}  # of CPU time; without them, each subject has its own share
    providers: ClassVar[Mapping[int, LeadIns]] = {}  # the steps that give each fact, in the order of meeting needs
    sequences: ClassVar[Sequences] = Sequences()
    idle: ClassVar[float] = 0.0  # how often a subject gets a program without what it `wants`
    # A function in source, such as `repr`, whose values are equal for the same circuit. With one, seeded steps must
    # repeat their results, and those and uncontracted ones must leave their input alone.
    fingerprint: ClassVar[str] = ""
    _latest: tuple[Settings, Plan] | None = None  # a draw, whose recipe is nearly always asked for next

    def is_offered(self, entry: Entry) -> bool:
        return not entry.requires or entry.requires in self.info.names

    def has_option(self, entry: Entry, key: str) -> bool:
        release = entry.choices[key].since
        return not release or self.since(release)

    def newcomer(self, name: str, arguments: Sequence[Parameter]) -> Entry | None:
        """How to call a pass of the census that has no entry. The engine adds its options, and takes its contract."""
        return None

    def composites(self) -> Iterable[Composite]:
        return ()

    def sequence_weight(self, entry: Entry) -> float:
        return entry.share if entry.category in ("pass", "operation") else 0

    def variations(self, entry: Entry) -> Iterable[tuple[str, float]]:
        """Steps that first put a subject's circuit in a rarer form, each with its chance."""
        return ()

    def contents(self, program: Program) -> frozenset[str]:
        """The names that `holding` looks among."""
        return _gates_and_features(program)

    def neutral_names(self, name: str) -> Iterable[str]:
        """The gates, library objects or features that put this name among a program's `contents`."""
        return (name,)

    def size(self, use: Use) -> int:
        """What `Entry.max_size` limits."""
        return len(use.program.body)

    def translation(self, gates: Gates, rng: random.Random) -> str | Step:
        """A step that leaves only these gates."""
        raise Declined("the program has a gate that the step does not take")

    def initial_state(self, program: Program) -> State:
        return State(0, program.num_qubits)

    def check(self, use: Use) -> None:
        """Raises `Declined` where a precondition fails that all steps share."""

    def infer(self, use: Use, after: State) -> State:
        """Corrects what the entry says of its output, by rules that all steps share."""
        return after

    def write(self, plan: Plan) -> Recipe:
        """By default, each step's source is statements that set `compiled`."""
        if not plan.uses:
            return Recipe("compiled = circuit", plan.contract)
        last = plan.uses[-1]
        layout = "\n".join(filter(None, (use.resolve(use.entry.layout) for use in plan.uses)))
        guard = " and ".join(filter(None, (use.resolve(use.entry.guard) for use in plan.uses)))
        problems, reload = last.resolve(last.entry.problems), last.resolve(last.entry.reload)
        return Recipe("\n".join(plan.sources), plan.contract, layout, problems, guard, reload)

    # The engine, which subclasses leave as it is.

    @cached_property
    def entries(self) -> dict[str, Entry]:
        """The steps that this release offers."""
        listed = [self._signed(entry) for entry in self.tables if self.is_offered(entry)]
        known = {*self.skipped, *(entry.name for entry in self.tables)}
        others = [self.newcomer(name, self._parameters(name)) for name in self.info.passes if name not in known]
        newcomers = [with_signature(entry, self._parameters(entry.name), True) for entry in others if entry]
        found = filter(None, [*listed, *newcomers])
        return {entry.name: with_repetition(entry) if self.fingerprint else entry for entry in found}

    def _parameters(self, name: str) -> list[Parameter]:
        return parameters(self.info.signatures.get(name, ""), self.info.names)

    def _signed(self, entry: Entry) -> Entry | None:
        return entry if entry.withheld is None else with_signature(entry, self._parameters(entry.name))

    def is_uncontracted(self, step: Step) -> bool:
        return step.name in self.entries and self.entries[step.name].given(step.options).uncontracted

    def entry(self, name: str) -> Entry:
        if name not in self.entries:
            raise Declined(f"{self.title} {self.info.version} has no {name}")
        return self.entries[name]

    @cached_property
    def chainable(self) -> tuple[list[Entry], list[float]]:
        entries = list(self.entries.values())
        return entries, [0 if entry.uncontracted else self.sequence_weight(entry) for entry in entries]

    @cached_property
    def providable(self) -> int:
        return sum(self.providers)

    @cached_property
    def _composites(self) -> dict[str, Composite]:
        sequence = [Composite(SEQUENCE, "sequence", self.sequences.share, Draft.add_sequence)] * any(self.chainable[1])
        return {composite.name: composite for composite in (*self.composites(), *sequence)}

    def list_subjects(self) -> Iterator[Subject]:
        rows: list[Entry | Composite] = [*self.entries.values(), *self._composites.values()]
        totals: dict[str, float] = defaultdict(float)
        for row in rows:
            totals[row.category] += row.share
        for row in rows:
            if row.share:
                scale = self.category_shares[row.category] / totals[row.category] if self.category_shares else 1
                names = frozenset(each for name in row.stated_wants.names for each in self.neutral_names(name))
                yield Subject(row.name, row.category, scale * row.share, replace(row.stated_wants, names=names))

    def draw(self, subject: str, program: Program, rng: random.Random) -> Settings:
        draft = Draft(self, program, rng)
        if subject in self._composites:
            self._composites[subject].draw(draft)
        else:
            draft.add_subject(self.entry(subject))
        settings = draft.settings()
        if all(use.device is draft.device for use in draft.uses):  # else some were written before there was a device
            self._latest = settings, draft
        return settings

    def follow(self, program: Program, settings: Settings, traced: bool = False) -> Plan:
        plan = Plan(self, program, settings.device, traced)
        for step in settings.steps:
            plan.append(step)
        return plan

    def recipe(self, program: Program, settings: Settings) -> Recipe:
        if (latest := self._latest) and latest[0] is settings and latest[1].program is program:
            plan = latest[1]
        else:
            plan = self.follow(program, settings)
        recipe, repeats = self.write(plan), any(REPEATED in use.options for use in plan.uses)
        is_watched = self.fingerprint and (repeats or any(use.entry.uncontracted for use in plan.uses))
        return steady(recipe, self.fingerprint, repeats) if is_watched and not recipe.reload else recipe

    def isolate(self, name: str, program: Program, settings: Settings) -> Iterator[Settings]:
        """As a member of the last step, then with the options that the settings gave it, then with random ones."""
        if (entry := self.entries.get(name)) is None:
            yield from super().isolate(name, program, settings)
            return
        for step in settings.steps[-1:]:
            yield from (Settings((member,)) for member in dict.fromkeys(self._members(step)) if member.name == name)
        inherited = {
            key: value for step in settings.steps for key, value in step.options.items() if key in entry.options
        }
        given = settings.device if entry.device else None
        devices = [given and replace(given, edges=None, directed=False), given]
        for device in dict.fromkeys(devices):
            with contextlib.suppress(Declined):
                self.follow(program, alone := Settings((Step(name, Data(inherited)),), device))
                yield alone
        for seed in range(_ISOLATING_DRAWS):
            with contextlib.suppress(Declined):
                draft = Draft(self, program, random.Random(seed), devices[seed % 2])
                draft.add(entry)
                yield draft.settings()

    def simpler_settings(self, settings: Settings) -> Iterator[Settings]:
        for at, step in enumerate(settings.steps):
            for others in self._simpler_steps(step) if step.name in self.entries else ():
                yield replace(settings, steps=(*settings.steps[:at], *others, *settings.steps[at + 1 :]))

    def _simpler_steps(self, step: Step) -> Iterator[Sequence[Step]]:
        members = self._members(step)
        yield from ([member] for member in dict.fromkeys(members))
        if len(members) > 1:
            yield members
        for key, option in self.entries[step.name].choices.items():
            for value in option.simpler(step.options[key]) if option.simpler and key in step.options else ():
                yield [Step(step.name, Data(step.options, **{key: value}))]

    def _members(self, step: Step) -> Sequence[Step]:
        entry = self.entries.get(step.name)
        return entry.members(step) if entry and entry.members else ()
