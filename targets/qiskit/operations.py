"""Qiskit's circuit operations, each written so that the whole leaves the circuit's meaning as it was."""

from __future__ import annotations

import random
from typing import Any

from qfuzz.program.features import Feature
from qfuzz.program.form import Call
from qfuzz.program.walk import walk_deep
from qfuzz.targets.contract import EXACT, NO_MEANING
from qfuzz.targets.qiskit.allowances import GATE_FIDELITY
from qfuzz.targets.qiskit.rows import FINAL_MEASUREMENTS_GONE, INPUT, Writer, by_definitions, if_first, row
from qfuzz.targets.qiskit.state import GROUPS, RESTRUCTURES, TIMING, Fact
from qfuzz.targets.steps.entry import Entry, Use, holding
from qfuzz.targets.steps.options import ON, Option

_WRAPPABLE = Fact.FLAT | Fact.NO_STORES
_REBINDINGS = {
    "shift": "{p: p + 0.5 for p in CIRCUIT.parameters}).assign_parameters({p: p - 0.5 for p in CIRCUIT.parameters}",
    "scale": "{p: -2 * p for p in CIRCUIT.parameters}).assign_parameters({p: -p / 2 for p in CIRCUIT.parameters}",
    "exchange": "CIRCUIT.parameters[::-1]).assign_parameters(CIRCUIT.parameters[::-1]",
}


def _operation(name: str, source: str | Writer, share: float = 0.3, **fields: Any) -> Entry:
    """In the source, `CIRCUIT` stands for the input and `KEYWORDS` for the options."""

    def write(use: Use) -> str:
        text = source(use) if callable(source) else source
        return text.replace("CIRCUIT", INPUT).replace("KEYWORDS", use.arguments())

    return row(name, write, "operation", share, **{"breaks": RESTRUCTURES, **fields})


def _copying(name: str, call: str, share: float) -> Entry:
    source = f"stored = CIRCUIT\ncompiled = {call}"
    return _operation(name, source, share, breaks=TIMING, problems="lost_details(compiled, stored)")


def _broken_objects(use: Use) -> str:
    names = sorted({op.definition.name for op in walk_deep(use.program.body) if isinstance(op, Call)})
    return f"broken_objects(compiled, {names!r})"


def _controls(use: Use) -> str:
    return use.options.get("ctrl_state", "1")


def _control(use: Use) -> str:
    """The controls are further qubits, which hold the control state for one use and another state for a second.

    With `idle_twice` the second comes twice, or else a gate that took one state for the other would pass.
    """
    state, width = _controls(use), use.state.width
    controls = list(range(width, width + len(state)))
    raised = [qubit for qubit, digit in zip(controls, reversed(state), strict=True) if digit == "1"]
    flips = [f"compiled.x({raised})"] if raised else []
    apply = f"compiled.compose(controlled, {controls + list(range(width))}, inplace=True)"
    toggle = f"compiled.x({width})"
    annotated = bool(use.options.get("annotated"))
    return "\n".join(
        [
            f"controlled = CIRCUIT.control({len(state)}, ctrl_state={state!r}, annotated={annotated})",
            f"compiled = QuantumCircuit({width + len(state)})",
            *flips,
            *[apply, toggle, *[apply] * (1 + ("idle_twice" in use.options)), toggle],
            *flips,
        ]
    )


def _power(use: Use) -> str:
    exponent = use.options.get("exponent", 2)
    first, second = (f"CIRCUIT.power({use.arguments(repr(value))})" for value in (exponent, 1 - exponent))
    return f"compiled = {first}.compose({second})"


def _shuffle(rng: random.Random, use: Use) -> list[int]:
    return rng.sample(range(use.state.width), use.state.width)


def _places(use: Use) -> list[int]:
    width = use.state.width
    return list(dict.fromkeys([*(qubit for qubit in use.options.get("qubits", ()) if qubit < width), *range(width)]))


def _halfway(made: str, place: str = "i", order: str = "") -> Writer:
    """A call that is undone by a second may make one fault twice, so the operands after the first are checked too.

    `made` must have the operations of `circuit` in this `order`, with each qubit `i` at `place`.
    """
    indices = "[[{0}.find_bit(qubit).index for qubit in item.qubits] for item in {0}.data]".format
    found = f"(lambda made: {indices('made')})({made})"
    expected = f"[[{place} for i in operands] for operands in {indices('circuit')}]{order}"
    return if_first(f"['wrong operands: after one call'] * ({found} != {expected})")


def _composed_operands(use: Use) -> str:
    return "" if use.options.get("wrap") else _halfway("moved", f"{_places(use)}[i]")(use)


def _compose(use: Use) -> str:
    there = _places(use)
    back = [there.index(qubit) for qubit in range(len(there))]
    empty = "QuantumCircuit(CIRCUIT.num_qubits, CIRCUIT.num_clbits)"
    return (
        f"moved = {empty}.compose({use.arguments('CIRCUIT', str(there), 'range(CIRCUIT.num_clbits)[::-1]')})\n"
        f"compiled = {empty}.compose(moved, {back}, range(CIRCUIT.num_clbits)[::-1])"
    )


def _assign_parameters(use: Use) -> str:
    if "rebinding" in use.options:
        return f"compiled = CIRCUIT.assign_parameters({use.value('rebinding', '')})"
    return "CIRCUIT.assign_parameters([0.25] * CIRCUIT.num_parameters)  # only the copy is bound\ncompiled = CIRCUIT"


def _tensor(use: Use) -> str:
    register = f"QuantumRegister({use.value('spare', 1)}, 'spare{use.state.width}')"
    return f"compiled = QuantumCircuit({register}).tensor(CIRCUIT)"


def _wrapped(conversion: str) -> str:
    return (
        f"whole = CIRCUIT.{conversion}()\n"
        "compiled = QuantumCircuit(CIRCUIT.num_qubits, CIRCUIT.num_clbits)\n"
        "compiled.append(whole, compiled.qubits, compiled.clbits)"
    )


OPERATIONS = (
    _operation(
        "QuantumCircuit.inverse",
        "compiled = CIRCUIT.compose(CIRCUIT.inverse(KEYWORDS)).compose(CIRCUIT)",
        share=1.2,
        contract=by_definitions,
        options={"annotated": Option((True,), chance=0.25)},
        needs=lambda use: Fact.INVERTIBLE | (Fact.GATES_ONLY if use.options.get("annotated") else 0),
    ),
    _operation(
        "QuantumCircuit.control",
        _control,
        share=1.2,
        contract=by_definitions,
        options={
            "ctrl_state": Option(("0", "0", "11", "01", "10")),
            "annotated": Option((True,), chance=0.3),
            "idle_twice": Option((True,), chance=0.3),
        },
        needs=Fact.GATES_ONLY | Fact.HONEST_NAMES,
        width=lambda use: use.state.width + len(_controls(use)),
        max_width=5,
        after=((), (), ("HighLevelSynthesis",), ("OptimizeAnnotated",)),
    ),
    _operation(
        "QuantumCircuit.power",
        _power,
        share=0.5,
        contract=by_definitions,
        options={
            "exponent": Option((3, 0, -1, 0.5, 0.25), chance=0.8, keyword=False),
            "matrix_power": Option((True,), chance=0.2),
            "annotated": Option((True,), chance=0.3),
        },
        needs=Fact.GATES_ONLY | Fact.BOUND,
        max_width=5,
    ),
    _operation(
        "QuantumCircuit.repeat",
        "compiled = CIRCUIT.repeat(2).compose(CIRCUIT.inverse())",
        contract=by_definitions,
        needs=Fact.INVERTIBLE,
    ),
    _operation(
        "QuantumCircuit.compose",
        _compose,
        share=0.7,
        options={
            "qubits": Option(_shuffle, chance=0.9, keyword=False),
            "front": ON,
            "wrap": Option((True,), chance=0.2),
        },
        needs=lambda use: _WRAPPABLE if use.options.get("wrap") else 0,
        problems=_composed_operands,
    ),
    _operation(
        "QuantumCircuit.tensor",
        _tensor,
        options={"spare": Option((2, 3))},
        breaks=TIMING | Fact.ROUTED | Fact.DIRECTED | Fact.TRANSLATED,
        width=lambda use: use.state.width + use.options.get("spare", 1),
    ),
    _operation(
        "QuantumCircuit.decompose",
        "compiled = CIRCUIT.decompose(KEYWORDS)",
        share=0.7,
        contract=by_definitions,
        options={"reps": Option((2, 3))},
        breaks=GROUPS,
    ),
    _operation(
        "QuantumCircuit.assign_parameters",
        _assign_parameters,
        share=0.7,
        options={"rebinding": Option(_REBINDINGS, chance=0.7, keyword=False)},
        breaks=TIMING,
        wants=holding(Feature.SYMBOLS, Feature.LOOP_VARIABLE),
    ),
    _operation(
        "QuantumCircuit.reverse_bits",
        "compiled = CIRCUIT.reverse_bits().reverse_bits()",
        breaks=TIMING,
        problems=_halfway("circuit.reverse_bits()", "circuit.num_qubits - 1 - i"),
    ),
    _operation(
        "QuantumCircuit.reverse_ops",
        "compiled = CIRCUIT.reverse_ops().reverse_ops()",
        needs=Fact.NO_STORES,
        problems=_halfway("circuit.reverse_ops()", order="[::-1]"),
    ),
    _operation("QuantumCircuit.to_gate", _wrapped("to_gate"), needs=Fact.GATES_ONLY),
    _operation("QuantumCircuit.to_instruction", _wrapped("to_instruction"), needs=_WRAPPABLE),
    _copying("QuantumCircuit.copy", "stored.copy()\nstored.copy().clear()", 0.1),
    _copying("copy.deepcopy", "copy.deepcopy(stored)", 0.15),
    _copying("pickle.dumps", "pickle.loads(pickle.dumps(stored))", 0.3),
    _operation(
        "QuantumCircuit.remove_final_measurements",
        "compiled = CIRCUIT.remove_final_measurements(inplace=False)",
        share=0.15,
        contract=NO_MEANING,
        problems=FINAL_MEASUREMENTS_GONE,
        wants=holding(Feature.MEASURE),
    ),
    _operation(
        "QuantumCircuit.depth",
        "compiled = CIRCUIT\n"
        "compiled.depth(), compiled.size(), compiled.num_nonlocal_gates(), compiled.num_connected_components()",
        share=0.15,
        breaks=0,
    ),
    _operation("QuantumCircuit.draw", "compiled = CIRCUIT\nstr(compiled.draw('text'))", breaks=0, max_width=12),
    _operation("circuit_to_dag", "compiled = dag_to_circuit(circuit_to_dag(CIRCUIT))", share=0.2, breaks=TIMING),
    _operation(
        "circuit_to_dagdependency",
        "compiled = dagdependency_to_circuit(circuit_to_dagdependency(CIRCUIT))",
        share=0.5,
        contract=EXACT.allowing(GATE_FIDELITY),  # its test of commutation is approximate
        needs=_WRAPPABLE,
        breaks=TIMING,
    ),
    _operation(
        "dag_to_dagdependency",
        "compiled = dag_to_circuit(dagdependency_to_dag(dag_to_dagdependency(circuit_to_dag(CIRCUIT))))",
        contract=EXACT.allowing(GATE_FIDELITY),
        needs=_WRAPPABLE,
        breaks=TIMING,
    ),
    _operation(
        "DAGCircuit.layers",
        "dag = circuit_to_dag(CIRCUIT)\n"
        "rebuilt = dag.copy_empty_like()\n"
        "for layer in dag.layers():\n"
        "    for node in layer['graph'].op_nodes():\n"
        "        rebuilt.apply_operation_back(node.op, node.qargs, node.cargs)\n"
        "compiled = dag_to_circuit(rebuilt)",
        share=0.2,
        breaks=TIMING,
    ),
    _operation(
        "DAGCircuit.compose",
        "dag = circuit_to_dag(CIRCUIT.copy_empty_like())\n"
        "dag.global_phase = 0\n"
        "dag.compose(circuit_to_dag(CIRCUIT))\n"
        "compiled = dag_to_circuit(dag)",
        needs=Fact.NO_STORES,
        share=0.2,
        breaks=TIMING,
    ),
    _operation(
        "DAGCircuit.__deepcopy__",
        "compiled = dag_to_circuit(pickle.loads(pickle.dumps(copy.deepcopy(circuit_to_dag(CIRCUIT)))))",
        share=0.2,
        breaks=TIMING,
    ),
    _operation("gate construction", "compiled = CIRCUIT", share=0, first=True, last=True, problems=_broken_objects),
)
