"""The preconditions and effects that all of Qiskit's steps share."""

from __future__ import annotations

from qfuzz.targets.compiler import Declined
from qfuzz.targets.qiskit.hardware import is_reachable, is_target
from qfuzz.targets.qiskit.state import Fact, lowered_size
from qfuzz.targets.steps.entry import LeadIns, State, Use

# The passes that give each fact. Routing on an undirected device gives `DIRECTED` too.
PROVIDERS: dict[int, LeadIns] = {
    Fact.LOWERED: [["HighLevelSynthesis"]],
    Fact.NARROW: [["Unroll3qOrMore"]],
    Fact.LAID_OUT: [["TrivialLayout"], ["SetLayout"], ["SetLayout"], ["DenseLayout"]],
    Fact.ROUTED: [["SabreSwap"]],
    Fact.TRANSLATED: [["BasisTranslator"]],
    Fact.DIRECTED: [],
    Fact.SCHEDULED: [["ALAPScheduleAnalysis"], ["ASAPScheduleAnalysis"]],
}
_WIDE_GATES = frozenset({"ccx", "ccz", "cswap", "rccx"})


def check(use: Use) -> None:
    entry, state, device = use.entry, use.state, use.device
    if entry.category == "pass" and not state.has(Fact.HONEST_NAMES):
        raise Declined("passes know operations by name")
    if lowered_size(use.program) > entry.max_size:
        raise Declined(f"the program is too large for {entry.name}")
    if device and entry.device and state.width > device.num_qubits and (device.edges or is_target(device)):
        raise Declined("the device is too small")


def reaches_basis(use: Use) -> bool:
    """That the circuit can be written in the device's basis, if it has one."""
    device, by_synthesis = use.device, use.options.get("translation_method") == "synthesis"
    if not (device and device.basis) or (is_already_native(use) and not by_synthesis):
        return True
    return is_reachable(device.basis, use.state.width > 1 or bool(device.edges), by_synthesis)


def is_already_native(use: Use) -> bool:
    return use.device is not None and not use.device.edges and use.state.is_within(frozenset(use.device.basis))


def infer(use: Use, after: State) -> State:
    entry, device, facts = use.entry, use.device, after.facts
    if after.has(Fact.LOWERED):
        facts |= Fact.NO_MATRICES
    if after.has(Fact.ROUTED) and device and not device.directed:
        facts |= Fact.DIRECTED
    if entry.category != "pass":  # it ends the pass manager, whose layout goes with it
        facts = facts & ~(Fact.LAID_OUT | Fact.SCHEDULED) | Fact.VIRTUAL
    gates = None if use.resolve(entry.breaks) & Fact.TRANSLATED else use.state.gates
    gates = after.gates if entry.output_gates else gates
    if use.resolve(entry.gives) & Fact.TRANSLATED and device:
        gates = frozenset(device.basis)
        if gates & _WIDE_GATES and not use.state.has(Fact.NARROW):
            facts &= ~Fact.NARROW
    return State(facts, after.width, gates)
