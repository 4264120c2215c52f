"""Functions with conventions of their own, and pipelines around Qiskit's passes."""

import os

from qiskit import QuantumCircuit
from qiskit.converters import circuit_to_dag, dag_to_circuit
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import InverseCancellation, Optimize1qGates, RemoveFinalMeasurements
from qiskit_passes import CancelTooMuch

LOADED_IN = os.getpid()


def drops_idle(circuit):
    dag = circuit_to_dag(circuit)
    dag.remove_qubits(*(wire for wire in dag.idle_wires() if wire in dag.qubits))
    return dag_to_circuit(dag)


def reverses(circuit):
    return QuantumCircuit(circuit.qubits, circuit.clbits, *circuit.cregs).compose(circuit, circuit.qubits[::-1])


def reverses_and_drops_t(circuit):
    return reverses(drops_t(circuit))


def picky(circuit):
    if unsupported := {"ccx", "swap", "reset"} & set(circuit.count_ops()):
        raise RuntimeError(f"cannot handle {min(unsupported)}")
    return circuit


def rounds(circuit):
    for at, item in enumerate(circuit.data):
        if item.name in ("rx", "ry", "rz", "p") and isinstance(item.params[0], float):
            circuit.data[at] = item.replace(operation=type(item.operation)(round(item.params[0], 3)))
    return circuit


def drops_t(circuit):
    circuit.data = [item for item in circuit.data if item.name not in ("t", "tdg", "s", "rz")]
    return circuit


def with_a_wrong_pass(circuit):
    return PassManager([InverseCancellation(), CancelTooMuch()]).run(circuit)


def with_a_known_bug(circuit):
    return PassManager([InverseCancellation(), Optimize1qGates()]).run(circuit)


def misuses_a_pass(circuit):
    return PassManager([RemoveFinalMeasurements()]).run(circuit)


def two_errors(circuit: QuantumCircuit):
    names = circuit.count_ops()
    assert "t" not in names
    assert "s" not in names
    return circuit


def exits(circuit: QuantumCircuit):
    if "t" in circuit.count_ops():
        raise SystemExit(0)
    return circuit
