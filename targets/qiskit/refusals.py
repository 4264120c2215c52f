"""The errors that Qiskit raises on purpose for input that it does not handle.

"Unable to translate" is not among them: a step that translates gets only bases that Qiskit can reach.
"""

from __future__ import annotations

from collections.abc import Callable

from qfuzz.targets.compiler import CONSTRUCTION, Refusal
from qfuzz.targets.devices import components
from qfuzz.targets.qiskit.hardware import is_reachable
from qfuzz.targets.settings import Settings

_UNROLLERS = ("UnrollCustomDefinitions", "QuantumCircuit.control", CONSTRUCTION)  # they need a definition


def _may_be_split(settings: Settings) -> bool:
    device = settings.device
    is_drawn = device is not None and "instructions" not in device.options
    return not (is_drawn and device and device.edges) or len(components(device.num_qubits, device.edges)) > 1


def _has_no_euler_basis(settings: Settings) -> bool:
    basis = settings.device.basis if settings.device else ()
    return bool(basis) and not is_reachable(basis, entangling=False, by_synthesis=True)


def _with_option(key: str) -> Callable[[Settings], bool]:
    return lambda settings: any(key in step.options for step in settings.steps)


REFUSALS = (
    Refusal("AerError", r"unknown op: (Binary|Unary)\.Op\.|unsupported expression is used"),
    Refusal("MissingOptionalLibraryError", r"library is required"),
    Refusal("TranspilerError", r"connected component of the DAGCircuit is too large", when=_may_be_split),
    Refusal(
        "TranspilerError",
        r"invalid layout as two qubits need to interact in disconnected components",
        when=_may_be_split,
    ),
    Refusal(
        "TranspilerError",
        r"^.?'?(?!(cx|cz|ecr|swap|rzx|rxx|ryy|rzz)'? w)\w[\w -]*'? would be supported on .* direction",
    ),
    Refusal("TranspilerError", r"instructions not supported by the pass: \[(.(barrier|reset|delay).(, )?)+\]"),
    Refusal("TranspilerError", r"OptimizeAnnotated was unable to optimize"),
    Refusal("QiskitError", r"Cannot unroll the circuit .* no rule found to expand", _UNROLLERS),
    Refusal("CircuitError", r"Cannot raise a parameterized circuit to a non-positive power"),
    Refusal(
        "QASM2ExportError", r"OpenQASM 2 (only supports|does not support|cannot represent)|cannot be conditional in"
    ),
    Refusal("QASM3ExporterError", r"non-unitary subroutine calls are not yet supported"),
    Refusal("QiskitError", r"Failed to get definition|[Nn]on-unitary subroutine", ("qasm3.dumps_experimental",)),
    Refusal("QASM3ImporterError", r"not yet handled|unhandled expression", ("qasm3.loads_experimental",)),
    Refusal("QpyError", r"condition value \d+ exceeds i64", ("qpy.dump",)),  # the format has 64 signed bits for it
    Refusal(
        "TranspilerError",
        r"not supported by the pass: .store.",
        ("ConvertToPauliRotations", "generate_preset_pbc_pass_manager"),
    ),
    Refusal("TranspilerError", r"SI units and dt unit must not be mixed when dt is not supplied"),
    Refusal("QiskitError", r"Cannot synthesize MCR. with unbound parameter"),
    Refusal("TranspilerError", r"not supported by the pass: \W*(rcccx|c3sx|mcx|mcphase)", ("ConvertToPauliRotations",)),
    Refusal("QiskitError", r"Failed to decompose unitary", ("UnitarySynthesis",), when=_has_no_euler_basis),
    Refusal("TranspilerError", r"Number of qubits greater than device"),
    Refusal("TranspilerError", r"Time interval \d+ is not divisible by alignment (?!1 )", ("PadDynamicalDecoupling",)),
    Refusal(
        "TranspilerError",
        r"cannot implement all edges",
        ("Commuting2qGateRouter",),
        when=_with_option("num_swap_layers"),
    ),
    Refusal("TranspilerError", r"routing_pass argument cannot be used with disjoint", when=_may_be_split),
    Refusal("TranspilerError", r"No routing method selected, but circuit is not routed"),
    Refusal("TranspilerError", r"control-flow construct.* not supported by the backend", ("ibm.fake_backends",)),
    Refusal("TranspilerError", r"target contains multi-qubit operations"),
)
