"""What is known about a TKET circuit between two steps."""

from __future__ import annotations

from enum import IntEnum

from qfuzz.program import form
from qfuzz.program.features import Feature, features_of
from qfuzz.program.form import Block, Call, Gate, Program, per_program
from qfuzz.program.walk import num_controls, walk, walk_deep
from qfuzz.targets.settings import Step
from qfuzz.targets.steps.entry import Gates, LeadIns, State, Use
from qfuzz.targets.tket.render import Rendering


class Fact(IntEnum):
    NO_BOXES = 1 << 0
    NARROW = 1 << 1  # no gate on more than two qubits
    NO_BARRIERS = 1 << 2
    BOUND = 1 << 3  # no symbols
    NO_BITS = 1 << 4
    NO_MEASUREMENTS = 1 << 5
    NO_MID_MEASUREMENTS = 1 << 6
    NO_RESETS = 1 << 7
    NO_CONDITIONS = 1 << 8
    NO_CLASSICAL = 1 << 9  # no classical operations
    NO_TABLES = 1 << 10  # no classical operation is given by its truth table
    NO_SWAPS = 1 << 11  # no implicit permutation
    UNMARKED = 1 << 12  # no qubit is created or discarded
    ALL_QUBITS = 1 << 13  # no step has removed idle qubits
    ROUTED = 1 << 14
    NORMALISED = 1 << 15  # each TK2 gate is in the Weyl chamber
    UNCONTROLLED = 1 << 16  # no step has put the whole circuit under controls


STATIC = Fact.NO_MID_MEASUREMENTS | Fact.NO_RESETS | Fact.NO_CONDITIONS | Fact.NO_CLASSICAL
UNITARY = STATIC | Fact.NO_MEASUREMENTS
_BROKEN_BY = {
    Feature.WIDE_GATES: Fact.NARROW,
    Feature.BARRIER: Fact.NO_BARRIERS,
    Feature.SYMBOLS: Fact.BOUND,
    Feature.MEASURE: Fact.NO_MEASUREMENTS,
    Feature.MID_MEASURE: Fact.NO_MID_MEASUREMENTS,
    Feature.RESET: Fact.NO_RESETS,
    Feature.IF: Fact.NO_CONDITIONS,
    Feature.ASSIGN: Fact.NO_CLASSICAL,
    Feature.EXPRESSIONS: Fact.NO_CLASSICAL,
    Feature.ELSE: Fact.NO_CLASSICAL,
}
_WIDE_TYPES = frozenset({"CCX", "CSWAP", "BRIDGE", "XXPhase3", "CnX", "PhaseGadget"})
# The passes that give each fact. RemoveBarriers does not look inside boxes.
PROVIDERS: dict[int, LeadIns] = {
    Fact.NO_BOXES: [[Step("DecomposeBoxes")]],
    Fact.NO_BARRIERS: lambda draft: map(Step, ["DecomposeBoxes", "RemoveBarriers"][draft.state.has(Fact.NO_BOXES) :]),
    Fact.NARROW: [[Step(name)] for name in ("DecomposeMultiQubitsCX", "DecomposeMultiQubitsCX", "RebaseTket")],
    Fact.NO_SWAPS: [[Step("RemoveImplicitQubitPermutation")]],
    Fact.ROUTED: [[Step("RoutingPass")]],
    Fact.NORMALISED: [[Step("NormaliseTK2")]],
}


def gates(names: str) -> Gates:
    return frozenset(names.split())


def same_gates(use: Use) -> Gates | None:
    return use.state.gates


def initial_state(program: Program, rendering: Rendering) -> State:
    broken = {Fact.ROUTED, *(_BROKEN_BY[each] for each in features_of(program) & _BROKEN_BY.keys())}
    if program.num_bits:
        broken.add(Fact.NO_BITS)
    if rendering.has_tables:
        broken.add(Fact.NO_TABLES)
    if rendering.has_boxes:
        broken.add(Fact.NO_BOXES)
        if program.num_qubits > 2 and any(isinstance(op, form.If | form.Box) for op in walk_deep(program.body)):
            broken.add(Fact.NARROW)
    if rendering.has_boxes or "TK2" in rendering.types:
        broken.add(Fact.NORMALISED)
    return State(~sum(broken), program.num_qubits, None if rendering.has_boxes else rendering.types)


def infer(use: Use, after: State) -> State:
    entry, before, facts, types = use.entry, use.state, after.facts, after.gates
    if before.has(Fact.NO_MEASUREMENTS):  # only a measurement can be moved, or turned into a classical operation
        facts |= before.facts & (Fact.NO_MID_MEASUREMENTS | Fact.NO_CLASSICAL)
    if "allow_swaps" in entry.options:
        facts = facts & ~Fact.NO_SWAPS | (0 if use["allow_swaps"] else before.facts & Fact.NO_SWAPS)
    if not (before.facts | facts) & Fact.NO_BOXES:  # what a box holds is left as it was
        facts &= before.facts | ~(Fact.NARROW | Fact.NO_BARRIERS)
        types = None
    if entry.output_gates is not same_gates and not use.resolve(entry.gives) & Fact.NORMALISED:
        facts = facts & ~Fact.NORMALISED if types is None or "TK2" in types else facts | Fact.NORMALISED
    if types is not None and types is not before.gates and types.isdisjoint(_WIDE_TYPES):
        facts |= Fact.NARROW
    return State(facts, after.width, types)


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
