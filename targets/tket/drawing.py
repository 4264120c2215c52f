"""Random settings for a subject: its options, and the steps that make the circuit fit for it."""

from __future__ import annotations

import contextlib
import random
from typing import Any

from qfuzz.program.form import Block, Call, Data, Gate, Program, per_program
from qfuzz.program.walk import num_controls, walk
from qfuzz.targets.compiler import Declined
from qfuzz.targets.settings import Step
from qfuzz.targets.tket.entry import BOX_FILTERS, Entry, Trait
from qfuzz.targets.tket.formats import NOT_PRINTABLE
from qfuzz.targets.tket.passes import TK2_TK1
from qfuzz.targets.tket.pipeline import Pipeline

_REMEDIES = {
    Trait.BOXES: ("DecomposeBoxes",),
    Trait.BARRIERS: ("RemoveBarriers",),
    Trait.WIDE_GATES: ("DecomposeMultiQubitsCX", "DecomposeMultiQubitsCX", "RebaseTket"),
    Trait.WIRE_SWAPS: ("RemoveImplicitQubitPermutation",),
    Trait.UNROUTED: ("RoutingPass",),
    Trait.UNNORMALISED: ("NormaliseTK2",),
}
# How often a pass meets a circuit that a user built in one of the rarer ways.
_UNUSUAL_INPUTS = (("Circuit.replace_SWAPs", 0.12), ("Circuit.qubit_create", 0.03), ("Circuit.qubit_discard", 0.03))
_UNPREPARED = 0.03  # the share of cases in which a pass gets what it is expected to refuse
_UNPREPARED_ROUTING = 0.002  # a router that cannot handle a box may search until the time limit
_IDLE = 0.12  # how often a step gets a circuit without what it wants
_MOST_ENTANGLERS = 150
_SERIALISED = 0.03
_NOT_FOR_LEAD_INS = ("serialised", "verified", *BOX_FILTERS)
_VERIFIED = 0.15  # a broken postcondition hides a wrong result, so most cases leave them out


def draw_step(pipeline: Pipeline, entry: Entry, rng: random.Random) -> Step:
    options: dict[str, Any] = {
        **{key: rng.choice(choices) for key, choices in entry.keywords.items() if pipeline.offers_keyword(entry, key)},
        **{key: rng.choice(choices) for key, choices in entry.options.items()},
        **(entry.draw(rng) if entry.draw else {}),
    }
    if "delay_measures" in options and Trait.MID_MEASUREMENTS in pipeline.state.traits and rng.random() < 0.85:
        options["delay_measures"] = False
    if options.get("header") and pipeline.state.traits & {Trait.CLASSICAL, Trait.CONDITIONS} and rng.random() < 0.9:
        options["header"] = "hqslib1"
    if entry.kind == "pass" and entry.serialisable and rng.random() < _SERIALISED:
        options["serialised"] = True
    if entry.kind == "pass" and rng.random() < _VERIFIED:
        options["verified"] = True
    if entry.name == "Transform.ThreeQubitSquash":
        options["target_2qb_gate"] = "TK2" if pipeline.state.gates == TK2_TK1 else "CX"
    return Step(
        entry.name, Data({key: value for key, value in Data(options).items() if value != entry.defaults.get(key)})
    )


def add_subject(pipeline: Pipeline, entry: Entry, rng: random.Random) -> None:
    """Adds a step with random options, after some that give it work."""
    if hopeless := entry.rejects & pipeline.state.traits - _REMEDIES.keys():
        raise Declined(f"{entry.name} does not take a circuit with {min(hopeless)}")
    require_affordable(pipeline, entry)
    for name in rng.choice(entry.lead_ins) if entry.lead_ins else ():
        if name in pipeline.entries:
            _add_lead_in(pipeline, pipeline.entries[name], rng)
    step = draw_step(pipeline, entry, rng)
    if entry.name == "AutoSquash" and pipeline.steps and "gateset" in pipeline.steps[-1].options:
        step = Step(
            entry.name, Data(singleqs=[name for name in sorted(pipeline.state.gates or ("TK1",)) if name in _SINGLES])
        )
    unprepared = 0.0 if entry.kind != "pass" else _UNPREPARED_ROUTING if entry.on_device else _UNPREPARED
    if step.options.get("methods") != "boxes" and rng.random() >= unprepared:
        prepare(pipeline, entry, rng)
    if entry.kind != "statements":
        for name, chance in _UNUSUAL_INPUTS:
            unusual = pipeline.entries[name]
            if rng.random() < chance and not unusual.adds & entry.rejects and Trait.UNROUTED not in entry.rejects:
                _add_lead_in(pipeline, unusual, rng)
    known = pipeline.state.gates
    if "header" in entry.options and known and known & NOT_PRINTABLE and rng.random() < 0.9:
        pipeline.add(Step("AutoRebase", Data(gateset=sorted(known - NOT_PRINTABLE | {"CX", "Rx", "Rz"}))))
    prepare(pipeline, entry, rng, entry.rejects)
    pipeline.add(step)


_SINGLES = frozenset(
    {"H", "X", "Z", "S", "T", "V", "SX", "Rx", "Ry", "Rz", "U1", "U3", "PhasedX", "TK1", "GPI", "GPI2"}
)


def has_work(pipeline: Pipeline, entry: Entry, rng: random.Random) -> bool:
    """Mostly false where the step would leave the circuit alone or refuse it, so its time goes to other programs."""
    if "header" in entry.options and Trait.TABLES in pipeline.state.traits:  # OpenQASM has none
        return rng.random() < _IDLE
    present = {*pipeline.state.traits, *(pipeline.state.gates or ())}
    return not entry.wants or not present.isdisjoint(entry.wants) or rng.random() < _IDLE


def require_affordable(pipeline: Pipeline, entry: Entry) -> None:
    widened = any(step.name == "QControlBox" for step in pipeline.steps)
    if entry.costly and (widened or entanglers(pipeline.program) > _MOST_ENTANGLERS):
        raise Declined(f"{entry.name} would take too long")


@per_program
def entanglers(program: Program) -> int:
    """A rough count of the two-qubit gates that the program decomposes to."""
    counted: dict[int, int] = {}

    def count(block: Block) -> int:
        total = 0
        for op in walk(block):
            if isinstance(op, Gate):
                total += 3 ** min(len(op.qubits), 8) // 4
            elif isinstance(op, Call):
                if id(op.definition) not in counted:
                    counted[id(op.definition)] = count(op.definition.body)
                total += counted[id(op.definition)] * 5 ** num_controls(op)
        return total

    return count(program.body)


def _add_lead_in(pipeline: Pipeline, entry: Entry, rng: random.Random) -> None:
    with contextlib.suppress(Declined):  # the subject may still have work without it
        prepare(pipeline, entry, rng)
        step = draw_step(pipeline, entry, rng)
        plain = {key: value for key, value in step.options.items() if key not in _NOT_FOR_LEAD_INS}
        pipeline.add(Step(step.name, Data(plain)))


def prepare(pipeline: Pipeline, entry: Entry, rng: random.Random, only: frozenset[Trait] | None = None) -> None:
    """Adds the steps that remove what the entry does not take."""
    unwanted = set(entry.rejects | entry.dislikes if only is None else only)
    needs_rebase = only is None and not pipeline.within(entry)
    if Trait.UNROUTED in unwanted & pipeline.state.traits:
        unwanted |= {Trait.WIDE_GATES, Trait.BOXES}
    if needs_rebase or unwanted & pipeline.state.traits & {Trait.WIDE_GATES, Trait.BARRIERS}:
        unwanted.add(Trait.BOXES)
    for trait, names in _REMEDIES.items():
        if trait in unwanted and trait in pipeline.state.traits:
            pipeline.add(Step(rng.choice(names)))
    if only is None and entry.accepts and not pipeline.within(entry):
        usable = sorted(name for name in entry.accepts if not name.endswith(("Box", "Gadget")))
        needed = {"CX", "TK1"} if "TK1" in usable else {"CX", "Rz", "Rx"}
        kept = usable if rng.random() < 0.7 else rng.sample(usable, len(usable) // 2)
        pipeline.add(Step("AutoRebase", Data(gateset=sorted({*needed, *kept}))))
