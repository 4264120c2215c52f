"""False alarms of the distribution oracle on equal pairs, and what each test sees of one-gate mutants.

Run it as `python benchmarks/distribution.py [PAIRS [MUTANTS]]`. Aer samples both sides of every pair. Circuits have 2
to 5 qubits and 5 to 30 gates; an equal partner has some gates replaced by their definitions, and a cancelling pair
added. Qiskit's `Operator` says which mutants really differ.
"""

from __future__ import annotations

import itertools
import random
import sys
import time
from collections import Counter
from collections.abc import Iterator
from math import pi

import numpy as np
from qiskit import QuantumCircuit
from qiskit.quantum_info import Operator
from qiskit_aer import AerSimulator

from qfuzz.oracles import statistics
from qfuzz.oracles.distribution import MOST_FRESH_SHOTS, SIMULATOR_ERROR, exact_outcomes
from qfuzz.oracles.equivalence import Output, compare
from qfuzz.oracles.limits import EQUAL
from qfuzz.oracles.statistics import Tally
from qfuzz.program.form import Gate, Program
from qfuzz.program.gates import GATES
from qfuzz.targets.simulators.base import EFFECT, shots_for

NAMES = ("h", "x", "y", "z", "s", "t", "sx", "rx", "ry", "rz", "cx", "cx", "cz", "swap", "cp")
BATCH = 250
AER = AerSimulator(method="statevector", max_parallel_threads=1)
SEEDS = itertools.count(0, 1 << 24)


def random_gate(rng: random.Random, width: int) -> Gate:
    spec = GATES[rng.choice(NAMES)]
    angles = tuple(rng.uniform(-pi, pi) for _ in spec.params)
    return Gate(spec.name, tuple(rng.sample(range(width), spec.num_qubits)), angles)


def random_program(rng: random.Random) -> Program:
    width = rng.randint(2, 5)
    return Program.of(width, [random_gate(rng, width) for _ in range(rng.randint(5, 30))])


def respelled(rng: random.Random, program: Program) -> Program:
    body: list[Gate] = []
    for gate in program.body:
        last = gate.qubits[-1:]
        spellings = {
            "swap": [Gate("cx", gate.qubits[::step]) for step in (1, -1, 1)],
            "cz": [Gate("h", last), Gate("cx", gate.qubits), Gate("h", last)],
            "x": [Gate(name, last) for name in "hzh"],
            "z": [Gate("s", last)] * 2,
        }
        body += spellings.get(gate.name, [gate])
    place = rng.randrange(len(body))
    body[place:place] = [Gate("h", (rng.randrange(program.num_qubits),))] * 2
    return Program.of(program.num_qubits, body)


def mutated(rng: random.Random, program: Program) -> Program:
    """One gate is inserted, deleted, replaced, or given its qubits in reverse."""
    body, place = list(program.body), rng.randrange(len(program.body))
    old, new = body[place], random_gate(rng, program.num_qubits)
    reverse = [[Gate(old.name, old.qubits[::-1], old.params)]] * (len(old.qubits) > 1)
    body[place : place + 1] = rng.choice([[new, old], [], [new], *reverse])
    return Program.of(program.num_qubits, body)


def circuit_of(program: Program) -> QuantumCircuit:
    circuit = QuantumCircuit(program.num_qubits)
    for gate in program.body:
        getattr(circuit, gate.name)(*gate.params, *gate.qubits)
    return circuit


def sampled(programs: list[Program], shots: int) -> list[Tally]:
    circuits = [circuit_of(program) for program in programs]
    for circuit in circuits:
        circuit.measure_all()
    results = AER.run(circuits, shots=shots, seed_simulator=next(SEEDS)).result().results
    return [Tally.of({int(key, 16): count for key, count in result.data.counts.items()}) for result in results]


def with_samples(pairs: list[tuple[Program, Program]]) -> Iterator[tuple[Program, Program, Tally, Tally]]:
    for width in sorted({source.num_qubits for source, _ in pairs}):
        alike, shots = [pair for pair in pairs if pair[0].num_qubits == width], shots_for(EFFECT, 1 << width)
        for start in range(0, len(alike), BATCH):
            sources, others = map(list, zip(*alike[start : start + BATCH], strict=True))
            yield from zip(sources, others, sampled(sources, shots), sampled(others, shots), strict=True)


def detections(source: Program, other: Program, before: Tally, after: Tally) -> Iterator[tuple[str, str]]:
    for against, exact in (("a sample", None), ("the exact distribution", exact_outcomes(source, Output(source)))):

        def resample(shots: int, exact: Tally | None = exact) -> tuple[Tally, Tally]:
            return sampled([other], shots)[0], exact or sampled([source], shots)[0]

        first = after, exact or before
        suspicions = statistics.screen(*first)
        yield from ((against, f"{one.test} screen") for one in suspicions)
        tolerance = SIMULATOR_ERROR * (1 if exact else 2)
        if statistics.confirm(suspicions, first, resample, tolerance, MOST_FRESH_SHOTS * (after.shots or 0)):
            yield against, "confirmed alarm"
    if compare(source, other).distance > EQUAL:
        yield "", "exact oracle"


def report(title: str, pairs: list[tuple[Program, Program]]) -> Counter[tuple[str, str]]:
    start = time.process_time()
    seen = Counter(found for sample in with_samples(pairs) for found in detections(*sample))
    print(f"{len(pairs):,} {title} ({time.process_time() - start:.0f} CPU seconds)")
    rows = ("KS screen", "G screen", "impossible outcome screen", "confirmed alarm")
    for against, row in [*itertools.product(("a sample", "the exact distribution"), rows), ("", "exact oracle")]:
        label = f"{row}, against {against}" if against else row
        print(f"  {label:60} {seen[against, row]:6} {seen[against, row] / max(1, len(pairs)):8.2%}", flush=True)
    return seen


def same_operator(first: Program, second: Program) -> bool:
    one, two = (Operator(circuit_of(program)).data for program in (first, second))
    return bool(np.linalg.norm(two - np.exp(1j * np.angle(np.vdot(one, two))) * one, 2) < EQUAL)


def main(pairs: int = 10_000, mutants: int = 1000) -> int:
    rng = random.Random(0)
    mutations = [(source := random_program(rng), mutated(rng, source)) for _ in range(mutants)]
    same = [same_operator(*pair) for pair in mutations]
    differing = [pair for pair, equal in zip(mutations, same, strict=True) if not equal]
    missed = len(differing) - report("mutants that differ", differing)["", "exact oracle"]
    flagged = sum(compare(*pair).distance > EQUAL for pair in itertools.compress(mutations, same))
    print(f"{sum(same)} mutants that do not differ: the exact oracle flags {flagged}")
    equal = report("equal pairs", [(source := random_program(rng), respelled(rng, source)) for _ in range(pairs)])
    return int(bool(missed + flagged + sum(count for (_, row), count in equal.items() if "screen" not in row)))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
