"""The exact oracle against Qiskit's `Operator.equiv`, on the same random circuits and their transpiled forms.

Run it as `python benchmarks/oracle.py`. Times are CPU time for one pair, on one thread. Each side starts from its own
form of the two circuits. The oracle gets new objects, so that it has no run of the source to reuse, and the matrices
that it remembers are cleared before each pair.
"""

from __future__ import annotations

import os

os.environ.update(dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"), "1"))

import random
import time
from math import pi

from qiskit import QuantumCircuit, transpile
from qiskit.quantum_info import Operator

from qfuzz.oracles import plan
from qfuzz.oracles.equivalence import compare
from qfuzz.oracles.limits import EQUAL
from qfuzz.program.form import Gate, Program
from qfuzz.program.gates import GATES

NAMES = ("h", "x", "s", "t", "sx", "rx", "ry", "rz", "u", "cx", "cz", "swap", "cp", "crx", "rzz")
SIZES = ((5, 30, 100), (10, 60, 2))  # qubits, gates, pairs


def random_circuit(rng: random.Random, width: int, gates: int) -> QuantumCircuit:
    circuit = QuantumCircuit(width)
    for name in rng.choices(NAMES, k=gates):
        angles = (rng.uniform(-pi, pi) for _ in GATES[name].params)
        getattr(circuit, name)(*angles, *rng.sample(range(width), GATES[name].num_qubits))
    return circuit


def program_of(circuit: QuantumCircuit) -> Program:
    body = [
        Gate(item.name, tuple(circuit.find_bit(qubit).index for qubit in item.qubits), tuple(map(float, item.params)))
        for item in circuit.data
    ]
    return Program.of(circuit.num_qubits, body)


def seconds(source: QuantumCircuit, compiled: QuantumCircuit) -> tuple[float, float]:
    programs = program_of(source), program_of(compiled)
    plan._table_matrix.cache_clear()
    start = time.process_time()
    ours = compare(*programs).distance <= EQUAL
    middle = time.process_time()
    theirs = Operator(source).equiv(Operator(compiled))
    end = time.process_time()
    if not (ours and theirs):
        raise SystemExit(f"a pair is not equal: the oracle says {ours}, and Operator.equiv {theirs}")
    return middle - start, end - middle


def main() -> None:
    rng = random.Random(0)
    warm = random_circuit(rng, 3, 30)
    seconds(warm, transpile(warm, basis_gates=["u", "cx"], optimization_level=1))  # loads the kernel
    for width, gates, count in SIZES:
        sources = [random_circuit(rng, width, gates) for _ in range(count)]
        outputs = transpile(sources, basis_gates=["rz", "sx", "x", "cx"], optimization_level=1, num_processes=1)
        ours, theirs = (1e3 * sum(times) / count for times in zip(*map(seconds, sources, outputs), strict=True))
        print(
            f"{width} qubits, {gates} gates ({sum(map(len, outputs)) / count:.0f} transpiled), {count} pairs: "
            f"oracle {ours:.2f} ms, Operator.equiv {theirs:.1f} ms, {theirs / ours:.0f} times",
            flush=True,
        )


if __name__ == "__main__":
    main()
