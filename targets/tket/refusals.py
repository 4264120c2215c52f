"""The errors that pytket raises on purpose for input that it does not handle."""

from __future__ import annotations

from qfuzz.targets.compiler import CONSTRUCTION, Refusal
from qfuzz.targets.tket.combinators import COMBINATORS
from qfuzz.targets.tket.formats import EXPORT, ROUND_TRIP
from qfuzz.targets.tket.passes import PASSES
from qfuzz.targets.tket.rebases import REBASES
from qfuzz.targets.tket.state import Fact

_EXPORTS = (EXPORT, ROUND_TRIP)
_UNCHECKED_GRAPHS = ("GuidedPauliSimp", "Transform.UCCSynthesis", "Transform.GreedyPauliSimp")
_WITHOUT_BOXES = tuple(
    entry.name
    for entry in (*PASSES, *REBASES, *COMBINATORS)
    if isinstance(entry.prefers, int) and entry.prefers & Fact.NO_BOXES and not entry.accepts
)
_REVERSALS = ("Circuit.dagger", "Circuit.transpose", "QControlBox", "ConjugationBox")
_NOT_IN_QASM = (
    "Cannot print command of type",
    "Circuit contains (an invalid classical register|a classical register larger|classical expressions on registers)",
    "Classical gate .* not supported",
    "Complex classical gates not supported with qelib1",
    "Invalid register name",
    r"(OpenQASM|hqslib1 QASM|RangePredicate) conditions must be",
    "CnX with n > 4",
    "Gate of type .* is not defined in header",
)

REFUSALS = (
    Refusal("QASMUnsupportedError", r"try setting the `maxwidth` parameter"),
    Refusal("RuntimeError", r"^Predicate requirements are not satisfied"),
    Refusal("RuntimeError", r"^Cannot compose these Compiler Passes"),
    Refusal("RuntimeError", r"No known decomposition"),
    Refusal("RuntimeError", r"^Can only build replacement circuits for basic gates: \w*(Box|CustomGate)"),
    Refusal("RuntimeError", r"^(Named op groups|Name collision) in inserted circuit"),
    Refusal("RuntimeError", r"^(Can only make a PauliGraph from|Cannot add gate to PauliGraph)", _UNCHECKED_GRAPHS),
    Refusal("RuntimeError", r"^No RoutingMethod suitable to map given subcircuit"),
    Refusal(
        "RuntimeError",
        r"no Hamilton path found|^Invalid gate in input of AAS routing: (Barrier|Phase)",
        ("AASRouting",),
    ),
    Refusal("RuntimeError", r"^Bad operation type: \w*(Box|CustomGate)", _WITHOUT_BOXES),
    Refusal("RuntimeError", r"^Please rebase with the compiler pass .* type: \w*(Box|CustomGate)"),
    Refusal("RuntimeError", r"^Pass not serializable"),
    Refusal("ValueError", r"^Can't rename bits in .* register-wise logic expression"),
    Refusal("RuntimeError", r"^Incompatible registers", ("FlattenRelabelRegistersPass",)),  # its label is taken
    Refusal("DecomposeClassicalError", r"cannot be decomposed to TKET primitives|non-register-aligned"),
    Refusal("QASMUnsupportedError", f"^({'|'.join(_NOT_IN_QASM)})", _EXPORTS),
    Refusal(
        "NotImplementedError", r"^(OPENQASM registers must use a single index|Range can only be bounded)", _EXPORTS
    ),
    Refusal("RuntimeError", r"^Cannot add conditions to an implicit wireswap", ("RebaseCustom",)),
    Refusal("RuntimeError", r"^Cannot decompose TK2\(", undocumented=True),
    Refusal(
        "RuntimeError",
        r"^Cannot (compute transpose|dagger or transpose op)|^Bad operation type: \w*(Box|CustomGate)",
        (*_REVERSALS, CONSTRUCTION),
    ),
)
