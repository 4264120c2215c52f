"""Two usual ways of testing Qiskit, to measure qfuzz against. It runs in any release's environment, without qfuzz.

python benchmarks/yardstick_methods.py hunt METHOD CPU_SECONDS   prints its checks and alarms as JSON
python benchmarks/yardstick_methods.py replay METHOD < CASES     prints what each case shows on this release

`operator` sends `random_circuit` through the presets and compares with `Operator.equiv`. `sampling` is the method of
MorphQ (arXiv 2206.01111): it runs a program and a follow-up on Aer, and compares the counts with a KS test.
"""

from __future__ import annotations

import json
import math
import random
import re
import sys
import time
import warnings
from collections import Counter
from typing import Any

import numpy as np
from qiskit import QuantumCircuit, QuantumRegister, qasm2, transpile
from qiskit.circuit import Gate, Parameter
from qiskit.circuit.library import get_standard_gate_name_mapping
from qiskit.circuit.random import random_circuit
from qiskit.quantum_info import Operator
from qiskit_aer import AerSimulator
from scipy.stats import ks_2samp

Case = dict[str, Any]  # plain JSON, so that another release can replay it
STANDARD = {name: op for name, op in get_standard_gate_name_mapping().items() if isinstance(op, Gate) and op.num_qubits}
BASES = (["rz", "sx", "x", "cx"], ["rz", "sx", "x", "cz"], ["rz", "sx", "x", "ecr"], ["rx", "ry", "rz", "p", "cx"])
FOLLOW_UPS = ("relabel", "null effect", "idle qubits", "symbols", "qasm", "coupling", "basis", "level", "simulator")
EXAMPLES_KEPT = 20  # of each symptom
SIMULATORS = {name: AerSimulator(method=name, max_parallel_threads=1) for name in ("automatic", "matrix_product_state")}


def build(width: int, gates: list[Any]) -> QuantumCircuit:
    circuit = QuantumCircuit(width)
    for name, qubits, angles in gates:
        circuit.append(STANDARD[name].base_class(*angles), qubits)
    return circuit


def draw_tree(rng: random.Random, width: int) -> list[list[int]] | None:
    edges = [[rng.randrange(node), node] for node in range(1, width)]
    return edges + [edge[::-1] for edge in edges] or None


def draw_operator_case(rng: random.Random, width: int | None = None) -> Case:
    width = width or rng.randint(2, 6)  # beyond that, `Operator` takes most of the time
    circuit = random_circuit(width, rng.randint(1, 10), max_operands=min(3, width), seed=rng.randrange(2**32))
    gates = [
        [item.name, [circuit.find_bit(qubit).index for qubit in item.qubits], list(map(float, item.params))]
        for item in circuit.data
    ]
    options = {
        "optimization_level": rng.randrange(4),
        "basis_gates": rng.choice(BASES),
        "coupling_map": draw_tree(rng, width) if rng.random() < 0.5 else None,
        "seed_transpiler": rng.randrange(100),
    }
    return {"width": width, "gates": gates, "options": options}


def operators_agree(circuit: QuantumCircuit, expected: Operator, options: dict[str, Any]) -> bool:
    return Operator.from_circuit(transpile(circuit, qubits_initially_zero=False, **options)).equiv(expected)


def check_operator(case: Case, _careful: bool) -> bool:
    circuit = build(case["width"], case["gates"])
    return operators_agree(circuit, Operator(circuit), case["options"])


def draw_gates(rng: random.Random, width: int, count: int) -> list[Any]:
    half = [name for name in rng.sample(sorted(STANDARD), len(STANDARD) // 2) if STANDARD[name].num_qubits <= width]
    return [
        [
            name,
            rng.sample(range(width), STANDARD[name].num_qubits),
            [rng.uniform(0, 2 * math.pi) for _ in STANDARD[name].params],
        ]
        for name in rng.choices(half, k=count)
    ]


def draw_sampling_case(rng: random.Random) -> Case:
    width = rng.randint(2, 11)
    return {
        "width": width,
        "gates": draw_gates(rng, width, rng.randint(0, 30)),
        "options": {"optimization_level": rng.randrange(4), "seed_transpiler": rng.randrange(100)},
        "follow_ups": rng.sample(FOLLOW_UPS, rng.randint(1, 4)),
        "seed": rng.randrange(2**31),
    }


def follow_up(case: Case) -> tuple[QuantumCircuit, dict[str, Any], str]:
    """A measured circuit with the source's distribution, its options and its simulator."""
    rng, chosen, width = random.Random(case["seed"]), case["follow_ups"], case["width"]
    places = rng.sample(range(width), width) if "relabel" in chosen else list(range(width))
    values: dict[Parameter, float] = {}

    def angle(value: float) -> Any:
        if "symbols" not in chosen:
            return value
        symbol = Parameter(f"theta{len(values)}")
        values[symbol] = value
        return symbol

    gates = [[name, [places[q] for q in qubits], list(map(angle, angles))] for name, qubits, angles in case["gates"]]
    circuit = QuantumCircuit(width, width).compose(build(width, gates)).assign_parameters(values)
    if "null effect" in chosen:
        part = build(width, draw_gates(rng, width, rng.randint(1, 10)))
        circuit.append(part, range(width))
        circuit.append(part.inverse(), range(width))
    if "idle qubits" in chosen:
        circuit.add_register(QuantumRegister(rng.randint(1, 3), "idle"))
    circuit.measure(places, range(width))
    if "qasm" in chosen:
        circuit = qasm2.loads(qasm2.dumps(circuit), custom_instructions=qasm2.LEGACY_CUSTOM_INSTRUCTIONS)
    options = dict(case["options"])
    if "level" in chosen:
        options["optimization_level"] = (options["optimization_level"] + rng.randint(1, 3)) % 4
    if "basis" in chosen:
        options["basis_gates"] = rng.choice(BASES)
    if "coupling" in chosen:
        options["coupling_map"] = draw_tree(rng, rng.randint(circuit.num_qubits, circuit.num_qubits * 3 // 2))
    return circuit, options, "matrix_product_state" if "simulator" in chosen else "automatic"


def shots_for(width: int) -> int:
    return round(math.sqrt(2**width) / (math.sqrt(1 - 2 / 3) * 0.1**2))


def sample(circuit: QuantumCircuit, shots: int, seed: int, simulator: str = "automatic") -> np.ndarray:
    counts = SIMULATORS[simulator].run(circuit, shots=shots, seed_simulator=seed).result().get_counts()
    return np.repeat([int(outcome, 2) for outcome in counts], list(counts.values()))


def check_sampling(case: Case, careful: bool) -> bool:
    """MorphQ's level is 5%, at which noise raises alarms; a `careful` check takes more shots and is sure."""
    source, shots = build(case["width"], case["gates"]), shots_for(case["width"]) * (20 if careful else 1)
    source.measure_all()
    samples = [
        sample(transpile(circuit, **{"basis_gates": ["u", "cx"], **options}), shots, case["seed"] + side, simulator)
        for side, (circuit, options, simulator) in enumerate([(source, case["options"], "automatic"), follow_up(case)])
    ]
    return bool(ks_2samp(*samples, method="asymp").pvalue > (1e-9 if careful else 0.05))


METHODS = {"operator": (draw_operator_case, check_operator), "sampling": (draw_sampling_case, check_sampling)}


def symptom(method: str, case: Case, careful: bool = False) -> str | None:
    try:
        return None if METHODS[method][1](case, careful) else "miscompile"
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # Rust panics are not `Exception`s
        return f"crash: {type(error).__name__}: {re.sub(r'[0-9]+', 'N', str(error))[:40]}"


def hunt(method: str, seconds: float) -> dict[str, Any]:
    rng, checks, alarms, examples = random.Random(1), 0, Counter[str](), []
    start = time.process_time()
    while time.process_time() - start < seconds:
        case = METHODS[method][0](rng)
        checks += 1
        if found := symptom(method, case):
            alarms[found] += 1
            if found == "miscompile" or alarms[found] <= EXAMPLES_KEPT:
                examples.append(case)
    return {"checks": checks, "seconds": time.process_time() - start, "alarms": alarms, "examples": examples}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    if sys.argv[1] == "hunt":
        print(json.dumps(hunt(sys.argv[2], float(sys.argv[3]))))
    else:
        print(json.dumps([symptom(sys.argv[2], case, careful=True) for case in json.load(sys.stdin)]))
