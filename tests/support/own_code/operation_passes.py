"""A user's passes that look for particular operations, refuse some, or upset their process."""

import os
import sys

from qiskit import transpile
from qiskit.circuit import IfElseOp
from qiskit.circuit.library import PauliEvolutionGate, PauliProductMeasurement, UnitaryGate
from qiskit.quantum_info import Pauli
from qiskit.transpiler import TransformationPass, TranspilerError


class Keep(TransformationPass):
    def run(self, dag):
        return dag


class DropEvolution(TransformationPass):
    kind = PauliEvolutionGate

    def run(self, dag):
        for node in dag.op_nodes(self.kind):
            dag.remove_op_node(node)
        return dag


class DropBranches(DropEvolution):
    kind = IfElseOp


class ForgetSynthesis(TransformationPass):
    def run(self, dag):
        for node in dag.op_nodes(PauliEvolutionGate):
            dag.substitute_node(node, PauliEvolutionGate(node.op.operator, node.op.time))
        return dag


class DropSign(TransformationPass):
    def run(self, dag):
        for node in dag.named_nodes("pauli_product_measurement"):
            dag.substitute_node(node, PauliProductMeasurement(Pauli(node.op.pauli().to_label().lstrip("-"))))
        return dag


def exponentiate(circuit):
    for index, item in enumerate(circuit.data):
        if isinstance(item.operation, PauliEvolutionGate) and not item.is_parameterized():
            circuit.data[index] = item.replace(operation=UnitaryGate(item.operation.to_matrix()))
    return circuit


def refuse_branches(circuit):
    if "if_else" in circuit.count_ops():
        raise NotImplementedError("no control flow")
    return circuit


def turn_branches_down(circuit):
    if "if_else" in circuit.count_ops():
        raise ValueError("no control flow")
    return circuit


def unpack_branches(circuit):
    for item in circuit.data:
        if item.name == "if_else":
            (_,) = item.operation.blocks
    return circuit


def refuse_long(circuit):
    if circuit.size() > 2:
        raise TranspilerError("lost track of a wire")
    return circuit


def read_angles(circuit):
    [float(angle) for item in circuit.data if item.name == "rx" for angle in item.params]
    return circuit


def compile_it(circuit):
    line = [[index, index + 1] for index in range(6)]
    return transpile(circuit, basis_gates=["rz", "sx", "cx"], coupling_map=line, seed_transpiler=1)


def exit_on_t(circuit):
    return sys.exit(0) if "t" in circuit.count_ops() else circuit


def vanish_on_cx(circuit):
    return os._exit(0) if "cx" in circuit.count_ops() else circuit
