"""Scripts with the real SDKs are watched, and each call gets the verdict that it deserves."""

import os
import subprocess
import sys

import pytest

from qfuzz.oracles.verdict import Verdict
from qfuzz.targets.watching.calls import read_calls
from qfuzz.watch.judging import Judge
from qfuzz.watch.script import watching_environment

QISKIT = """
import random, sys, warnings
import numpy as np
from qiskit import QuantumCircuit, transpile
from qiskit.circuit import Gate, Parameter
from qiskit.circuit.library import TdgGate
from qiskit.converters import circuit_to_dag
from qiskit.quantum_info import Pauli, SparseObservable, SparsePauliOp, random_clifford
from qiskit.transpiler import CouplingMap, PassManager, TransformationPass, TranspileLayout, passes

random.seed(1), np.random.seed(1)
line = dict(coupling_map=CouplingMap.from_line(6), basis_gates=["cx", "rz", "sx"], seed_transpiler=2)
c = QuantumCircuit(5)
c.h(0), c.swap(0, 3), c.swap(3, 1), c.ccx(0, 2, 4), c.rz(Parameter("a"), 1), c.t(3), c.mcx([0, 1, 2], 3)
c.append(random_clifford(2, seed=1), [0, 2])
for options in (dict(optimization_level=1, layout_method="dense", routing_method="basic"), dict(optimization_level=3)):
    compiled = transpile(c, **line, **options)
for observable in (SparsePauliOp(["XYZIZ", "IIIXZ"], [1, 2j]), Pauli("-XYZII"), SparseObservable("+0XIZ")):
    observable.apply_layout(compiled.layout)

class Conjugates(TransformationPass):
    def run(self, dag):
        for node in dag.named_nodes("t"):
            dag.substitute_node(node, TdgGate())
        return dag

class OnPurpose(Conjugates):
    qfuzz_contract = "any-output"

class Wraps(TransformationPass):
    def __init__(self, inner):
        super().__init__()
        self.inner = inner

    def run(self, dag):
        return self.inner.run(dag)

class Noisy(Gate):
    def _define(self):
        warnings.warn(f"defined {random.random()} {np.random.random()}")
        self.definition = QuantumCircuit(1)

PassManager([Wraps(Conjugates()), passes.Optimize1qGatesDecomposition()]).run(c)
OnPurpose()(c)
Wraps(passes.HighLevelSynthesis(basis_gates=["cx", "u"]))(c)
small = QuantumCircuit(2)
small.rzz(0.05, 0, 1)
passes.RemoveIdentityEquivalent(approximation_degree=0.9).run(circuit_to_dag(small))
small.append(Noisy("noisy", 1, []), [0])
passes.RemoveBarriers()(small)
try:
    passes.ApplyLayout()(small)
except Exception as error:
    print(repr(error))
TranspileLayout.final_index_layout = lambda self: self.initial_index_layout(filter_ancillas=True)
SparsePauliOp("XYZIZ").apply_layout(compiled.layout)
print(compiled, compiled.layout.final_layout, QuantumCircuit(1).name, random.random(), np.random.random())
print(sys.argv, sys.path, __name__, "cirq" in sys.modules)
sys.exit(5)
"""
TKET = """
from pytket import Circuit, OpType, passes
from pytket.architecture import Architecture
from pytket.predicates import CompilationUnit

def circuit():
    return Circuit(4).H(0).SWAP(0, 1).SWAP(1, 3).CX(0, 2).T(2).CX(1, 3).CX(3, 0).Rz(0.3, 1).CX(2, 1)

def drop_t(given):
    result = Circuit(given.n_qubits)
    for command in given:
        if command.op.type != OpType.T:
            result.add_gate(command.op, command.args)
    return result

line = Architecture([(0, 1), (1, 2), (2, 3), (3, 4)])
mapping = passes.SequencePass([passes.FullPeepholeOptimise(), passes.DefaultMappingPass(line)])
in_place, unit, seen = circuit(), CompilationUnit(circuit()), []
print(mapping.apply(in_place, lambda unit, config: seen.append(config["pass_class"]), lambda unit, config: None))
print(mapping.apply(unit), unit.circuit.get_commands(), unit.final_map, in_place.get_commands(), seen)
passes.SimplifyInitial(create_all_qubits=True).apply(Circuit(2).X(0).CX(0, 1).H(1))
passes.RoundAngles(2).apply(circuit())
passes.SequencePass([passes.CustomPass(drop_t), passes.RebaseTket()]).apply(circuit())
try:
    passes.ThreeQubitSquash().apply(circuit())
except RuntimeError:
    print("refused")
"""
CIRQ = """
import cirq, networkx

a, b, c = cirq.LineQubit.range(3)
circuit = cirq.Circuit(cirq.H(a), cirq.T(a), cirq.CX(a, b), cirq.CX(a, c), cirq.CX(b, c), cirq.X(b) ** 0.01)

@cirq.transformer
class DropT:
    def __call__(self, circuit, *, context=None):
        return cirq.Circuit(op for op in circuit.all_operations() if op.gate != cirq.T)

cirq.optimize_for_target_gateset(circuit, gateset=cirq.CZTargetGateset())
cirq.RouteCQC(networkx.path_graph(cirq.GridQubit.rect(1, 4)))(circuit)
cirq.unroll_circuit_op(cirq.Circuit(cirq.CircuitOperation(circuit.freeze())), tags_to_check=None)
cirq.drop_negligible_operations(circuit, atol=0.1)
cirq.drop_terminal_measurements(circuit + cirq.measure(a))
DropT()(circuit)
"""


def run(script, environment):
    result = subprocess.run([sys.executable, script, "--out"], env=environment, capture_output=True, text=True)
    return result.returncode, result.stdout, result.stderr


def watched(folder, source):
    """What the script gave, the names of the calls that passed, and the name and message of each other call."""
    (script := folder / "job.py").write_text(source)
    gave = run(script, watching_environment(os.environ, str(folder)))
    judge = Judge("")
    judged = [(call.name, judge(call).judgement) for call in read_calls(folder)]
    others = [
        (name, one.verdict, one.message) for name, one in judged if one.verdict is not Verdict.PASS or one.sampled
    ]
    return gave, {name for name, one in judged if one.verdict is Verdict.PASS}, others


def assert_verdicts(others, expected):
    assert [row[:2] for row in others] == [row[:2] for row in expected], others
    assert all(part in message for (*_, message), (*_, part) in zip(others, expected, strict=True)), others


def test_qiskit(tmp_path):
    gave, passed, others = watched(tmp_path, QISKIT)
    assert gave == run(tmp_path / "job.py", os.environ) and gave[0] == 5
    assert {"ApplyLayout", "BasicSwap", "ElidePermutations", "SabreLayout", "HighLevelSynthesis", "job:Wraps"} <= passed
    assert {"Pauli.apply_layout", "SparsePauliOp.apply_layout", "SparseObservable.apply_layout"} <= passed
    expected = [
        ("job:Conjugates", "fail", "differs"),
        ("job:Wraps", "undecided", "a pass inside it"),
        ("job:OnPurpose", "undecided", "on purpose"),
        ("RemoveIdentityEquivalent", "undecided", "approximation"),
        ("ApplyLayout", "refused", "TranspilerError"),
        ("SparsePauliOp.apply_layout", "fail", "misplaced observable"),
    ]
    assert_verdicts(others, expected)


def test_tket(tmp_path):
    gave, passed, others = watched(tmp_path, TKET)
    assert gave == run(tmp_path / "job.py", os.environ) and gave[0] == 0
    assert {"FullPeepholeOptimise", "PlacementPass", "RoutingPass", "SimplifyInitial", "RebaseTket"} <= passed
    expected = [
        ("RoundAngles", "undecided", "on purpose"),
        ("job:drop_t", "fail", "differs"),
        ("ThreeQubitSquash", "refused", "RuntimeError"),
    ]
    assert_verdicts(others, expected)


def test_cirq(tmp_path):
    gave, passed, others = watched(tmp_path, CIRQ)
    assert gave == (0, "", "")
    assert {"optimize_for_target_gateset", "merge_k_qubit_unitaries", "RouteCQC", "unroll_circuit_op"} <= passed
    expected = [
        ("drop_negligible_operations", "undecided", "approximation"),
        ("drop_terminal_measurements", "undecided", "on purpose"),
        ("job:DropT", "fail", "differs"),
    ]
    assert_verdicts(others, expected)


@pytest.mark.parametrize("has_own", [False, True])
def test_a_users_sitecustomize_still_runs(tmp_path, has_own):
    (tmp_path / ("sitecustomize.py" if has_own else "other.py")).write_text("print('customised')")
    (script := tmp_path / "job.py").write_text("import sys; print(sys.path, 'numpy' in sys.modules)")
    plain = {**os.environ, "PYTHONPATH": str(tmp_path)}
    gave = run(script, watching_environment(plain, str(tmp_path)))
    assert gave == run(script, plain) and ("customised" in gave[1]) == has_own
