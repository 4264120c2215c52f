"""Records the passes that a script runs, and checks the layouts that come of them. See `targets.watching`."""

from __future__ import annotations

import contextlib
import types
from collections.abc import Iterator
from typing import Any

import numpy as np
import qiskit
from qiskit import quantum_info
from qiskit.circuit import QuantumCircuit
from qiskit.converters import dag_to_circuit
from qiskit.transpiler import TranspileLayout, passes
from qiskit.transpiler.basepasses import BasePass

from qfuzz.targets.qiskit.hosted import toolkit
from qfuzz.targets.qiskit.hosted.pairing import pair
from qfuzz.targets.qiskit.hosted.readback import read
from qfuzz.targets.watching.calls import Pass
from qfuzz.targets.watching.recording import (
    APPROXIMATES,
    RUNS_GIVEN_CODE,
    Recording,
    Sdk,
    is_wanted,
    own_pass,
    scalars,
    wrap,
)

# The tables hold these as parts of each layout pass's step.
_ENTRIES = {"ApplyLayout": "TrivialLayout", "EnlargeWithAncilla": "TrivialLayout"}
_EXCUSES = {
    "FilterOpNodes": RUNS_GIVEN_CODE,
    "LayoutTransformation": "it permutes the qubits on purpose",
    "SolovayKitaev": APPROXIMATES,
}


@contextlib.contextmanager
def _same_names() -> Iterator[None]:
    """A circuit without a name is named after the count of all circuits made so far."""
    count = QuantumCircuit.instances
    try:
        yield
    finally:
        QuantumCircuit.instances = count


SDK = Sdk("qiskit", "qiskit", qiskit.__version__, toolkit, read, pair, _same_names)


def install() -> None:
    # This reaches the `run` of every subclass, whoever calls it, and leaves users' classes as they are for pickling.
    wrap(BasePass, "__getattribute__", _attribute)
    for name in ("Pauli", "SparsePauliOp", "SparseObservable"):
        if hasattr(getattr(quantum_info, name, None), "apply_layout"):
            wrap(getattr(quantum_info, name), "apply_layout", _apply_layout)


def _attribute(original: Any, self: Any, name: str) -> Any:
    found = original(self, name)
    if name != "run" or (self.is_analysis_pass and SDK.owns(type(self))):
        return found

    def run(self: Any, *args: Any, **kwargs: Any) -> Any:
        __tracebackhide__ = True
        if not (args or kwargs) or not is_wanted(self):
            return found(*args, **kwargs)
        dag = next(iter([*args, *kwargs.values()]))
        with Recording(SDK, type(self).__name__, self, not SDK.owns(type(self))) as recording:
            with recording.looking():
                _describe(self, recording)
                recording.begin(circuit := dag_to_circuit(dag))
                recording.call.words = "up-to-phase" * _holds_clifford(circuit)
                properties = dict(self.property_set)
                is_placed = isinstance(self, passes.ApplyLayout) and properties.get("post_layout") is not None
                places = _places(circuit.qubits, properties, is_placed)
            result = found(*args, **kwargs)
            if not recording.call.unread:
                with recording.looking():
                    recording.excuse(
                        "it chooses a layout, and does not say whether it has applied it",
                        recording.is_pipeline and self.property_set["layout"] is not properties.get("layout"),
                    )
                    _end(self, recording, dag_to_circuit(dag if result is None else result), *places)
        return result

    return types.MethodType(run, self)


def _describe(task: Any, recording: Recording) -> None:
    name = next(kind for kind in type(task).__mro__ if SDK.owns(kind)).__name__
    options = {key.lstrip("_"): value for key, value in vars(task).items()}
    described = [Pass(name, _ENTRIES.get(name, name), scalars(options))]
    if not SDK.owns(type(task)):
        described = [own_pass(type(task), task), *described * hasattr(passes, name)]
    recording.call.passes = described
    # A degree of None asks for as much approximation as the target's errors allow.
    is_exact = options.get("approximation_degree", 1) == 1 and options.get("requested_fidelity", 1) > 1 - 1e-15
    config = getattr(options.get("data", task), "hls_config", None)
    has_plugins = getattr(config, "methods", None) or options.get("method", "default") != "default"
    recording.excuse(_EXCUSES.get(name, ""))
    recording.excuse(APPROXIMATES, not is_exact)
    recording.excuse("its synthesis plug-ins may approximate", has_plugins and name.endswith("Synthesis"))
    recording.excuse("it only pretends to route", options.get("fake_run"))


def _holds_clifford(circuit: Any) -> bool:
    """A Clifford object has no global phase, though reading it gives it one."""
    for op in (item.operation for item in circuit.data[:] if not item.is_standard_gate()):
        op = getattr(op, "base_op", op)
        inner = filter(None, [*getattr(op, "blocks", ()), getattr(op, "_definition", None)])
        if isinstance(op, quantum_info.Clifford) or any(map(_holds_clifford, inner)):
            return True
    return False


def _places(qubits: list[Any], properties: Any, is_placed: bool) -> tuple[list[int], list[int]]:
    """The wire on which each virtual qubit starts, and that on which it ends.

    A layout that is chosen moves nothing until it is applied, so it counts only if the circuit `is_placed`.
    """
    indices = properties.get("original_qubit_indices") or {qubit: index for index, qubit in enumerate(qubits)}
    starts = list(range(len(qubits)))
    if is_placed:
        starts = [properties["layout"][qubit] for qubit in sorted(indices, key=indices.__getitem__)]
    elided, routed = (properties.get(key) for key in ("virtual_permutation_layout", "final_layout"))
    holders = {end: indices[qubit] for qubit, end in elided.get_virtual_bits().items()} if elided else {}
    moves = routed.get_virtual_bits() if routed else {}
    wires = (starts[holders.get(virtual, virtual)] for virtual in range(len(starts)))
    return starts, [moves.get(qubits[wire], wire) for wire in wires]


def _end(task: Any, recording: Recording, after: Any, starts: list[int], ends: list[int]) -> None:
    routes = isinstance(task, passes.SabreLayout) and not task.skip_routing and task.routing_pass is None
    qubits, bits = recording.before.qubits, recording.before.bits
    if after.num_qubits < len(qubits):
        recording.excuse("it removes qubits, and does not say which", not set(after.qubits) <= set(qubits))
        initial = final = qubits
    else:
        later = _places(after.qubits, task.property_set, routes or isinstance(task, passes.ApplyLayout))
        moves = [[new for _, new in sorted(zip(*sides))] for sides in zip((starts, ends), later)]
        recording.note_moves(not moves[0] == moves[1] == list(range(len(qubits))))
        initial, final = ([after.qubits[wire] for wire in side] for side in moves)
    keeps_bits = set(after.clbits) < set(bits)
    recording.end(after, initial, final, bits if keeps_bits else toolkit.bits_by_position(after, bits))


def _apply_layout(original: Any, observable: Any, layout: Any, *args: Any, **kwargs: Any) -> Any:
    __tracebackhide__ = True
    if layout is None or not is_wanted(observable):
        return original(observable, layout, *args, **kwargs)
    with Recording(SDK, f"{type(observable).__name__}.apply_layout") as recording:
        result = original(observable, layout, *args, **kwargs)
        with recording.looking():
            ends = _final_places(layout) if isinstance(layout, TranspileLayout) else list(layout)
            (before, weights), (after, new_weights) = _terms(observable), _terms(result)
            expected = np.zeros((len(before), max(after.shape[1], 1 + max(ends, default=0))), np.uint8)
            expected[:, ends[: before.shape[1]]] = before
            is_weighed = weights.dtype == object or np.allclose(weights, new_weights, rtol=1e-12, atol=0)
            if not (np.array_equal(expected, after) and is_weighed):
                places = ends[: before.shape[1]]
                recording.call.problem = f"misplaced observable: the qubits end on {places}, but {observable!r:.300}"
                recording.call.problem += f" became {result!r:.600}"
    return result


def _final_places(layout: Any) -> list[int]:
    """From the layout's own fields, since `apply_layout` relies on its methods."""
    properties = {"layout": layout.initial_layout, "original_qubit_indices": layout.input_qubit_mapping}
    qubits = layout._output_qubit_list or list(range(len(layout.initial_layout)))
    return _places(qubits, {**properties, "final_layout": layout.final_layout}, True)[1]


def _terms(observable: Any) -> tuple[Any, Any]:
    """A number for the factor of each term on each qubit, where 0 is the identity; and the terms' weights."""
    if isinstance(observable, (quantum_info.Pauli, quantum_info.SparsePauliOp)):
        summed = quantum_info.SparsePauliOp(observable)
        return summed.paulis.z + 2 * summed.paulis.x.astype(np.uint8), summed.coeffs
    table = np.zeros((observable.num_terms, observable.num_qubits), np.uint8)
    rows = np.repeat(np.arange(len(table)), np.diff(observable.boundaries[:]).astype(int))
    table[rows, observable.indices[:]] = observable.bit_terms[:]
    return table, np.array(observable.coeffs[:])
