"""On narrow programs, what the wide methods claim is set against the distance that dense matrices give."""

import math
import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from qfuzz.crashes.reproducer.helpers.wide import expectation
from qfuzz.oracles import dense
from qfuzz.oracles.equivalence import Output
from qfuzz.oracles.inputs import product_state
from qfuzz.oracles.limits import CAMPAIGN, THOROUGH, Undecided
from qfuzz.oracles.pair import Goal, Pair
from qfuzz.oracles.reference import unitary_of
from qfuzz.oracles.wide import chains, clifford, cones, frames, peeling
from qfuzz.program.expressions import equals
from qfuzz.program.form import Assign, Bits, Gate, If, Logic, Measure, Program, Reset, While
from qfuzz.program.gates import GATES
from qfuzz.program.walk import remap
from qfuzz.targets.contract import DISTRIBUTION, EXACT, FROM_ZERO

METHODS = {
    "peeling": peeling.difference,
    "remainder as a chain": chains.difference,
    "rotations": frames.difference,
    "cones": cones.difference,
    "whole cones": cones.with_witness,
    "whole chains": chains.with_witness,
    "stabilisers": lambda sides, budget, goal: clifford.difference(sides, budget),
}
GENERAL = ("h", "t", "sx", "rz", "ry", "cx", "cx", "cz", "rzz", "cp", "swap", "iswap", "ccx", "cswap")
CLIFFORD = ("h", "h", "s", "x", "cx", "cx", "cz")
SMALL = replace(CAMPAIGN, search=3e8)
FLOAT = 1e-9


def drawn_gate(rng, names, width):
    spec = GATES[rng.choice([name for name in names if GATES[name].num_qubits <= width])]
    return Gate(
        spec.name, tuple(rng.sample(range(width), spec.num_qubits)), tuple(rng.uniform(-3, 3) for _ in spec.params)
    )


def respelt(op, rng):
    if not isinstance(op, Gate) or rng.random() < 0.3:
        return [op]
    first, last = op.qubits[:1], op.qubits[-1:]
    link = Gate("cx", op.qubits[:2])
    return {
        "cx": [Gate("h", last), Gate("cz", op.qubits), Gate("h", last)],
        "swap": [link, Gate("cx", op.qubits[::-1]), link],
        "rzz": [link, Gate("rz", last, op.params), link],
        "ccx": [Gate("ccx", (*op.qubits[1::-1], *last))],
        "cswap": [Gate("cx", op.qubits[:0:-1]), Gate("ccx", op.qubits), Gate("cx", op.qubits[:0:-1])],
        "t": [Gate("rz", first, (math.pi / 4,)), Gate("gphase", (), (math.pi / 8,))],
    }.get(op.name, [op])


def compiled(source, spare, rng, sizes):
    """Respelt, routed over spare wires, and with a fault of each of these sizes; a size of None drops a gate."""
    wires = source.num_qubits + spare
    places, body = list(range(wires)), []
    for op in source.body:
        if rng.random() < 0.3:
            first, second = rng.sample(range(wires), 2)
            body += respelt(Gate("swap", (places[first], places[second])), rng)
            places[first], places[second] = places[second], places[first]
        body += remap(tuple(respelt(op, rng)), places)
    for size in sizes:
        at = rng.choice([at for at, op in enumerate(body) if isinstance(op, Gate | If)])
        nested = [at for at, op in enumerate(body) if isinstance(op, While | If) and len(op.body) == 4]
        if size is None and nested:
            at = rng.choice(nested)
            body[at] = replace(body[at], body=body[at].body[1:])
        elif size is None:
            del body[at]
        else:
            body.insert(at, replace(drawn_gate(rng, ("rx", "rz", "rzz", "crx"), wires), params=(size,)))
    return Output(Program.of(wires, body, source.num_bits), tuple(places[: source.num_qubits]))


def fault_sizes(rng):
    return [rng.choice((None, 1.0, 0.1, 5e-4, 1e-5, 1e-8)) for _ in range(rng.choice((0, 0, 1, 1, 2, 4)))]


def claims(pair, tolerance):
    for name, method in METHODS.items():
        try:
            yield name, method(pair.sides, SMALL, Goal(tolerance))
        except Undecided:
            continue


def unitary_distances(source, output, from_zero):
    """Bounds on the distance at the best phase, which meet unless only some inputs count; and that phase."""
    width, wires = source.num_qubits, output.program.num_qubits
    order = [*output.final, *sorted(set(range(wires)) - set(output.final))]
    actual = unitary_of(output.program).reshape([2] * wires + [-1]).transpose(*order, wires).reshape(2**wires, -1)
    expected = unitary_of(Program.of(wires, source.body))
    inputs = slice(0, 1) if from_zero else slice(None, None, 2 ** (wires - width))
    expected, actual = expected[:, inputs], actual[:, inputs]
    values = np.linalg.eigvals(expected.conj().T @ actual)
    angles = np.sort(np.angle(values))
    gaps = np.diff(angles, append=angles[0] + math.tau)
    arc = math.tau - gaps.max()
    phase = angles[gaps.argmax()] - arc / 2
    most = np.linalg.norm(actual - np.exp(1j * phase) * expected, 2)
    leak = np.linalg.norm(actual - expected @ (expected.conj().T @ actual), 2)
    return (most if wires == width or from_zero else max(leak, most / 3)), most, phase


@pytest.mark.parametrize(("widths", "count"), [((2, 3, 4, 5, 6), 120), ((7, 8), 6), ((9,), 1)])
def test_bounds_hold_the_distance_of_unitary_programs(widths, count):
    rng, decided = random.Random(count), Counter()
    for _ in range(count):
        width, contract = rng.choice(widths), rng.choice((EXACT, EXACT, FROM_ZERO))
        source = Program.of(width, [drawn_gate(rng, GENERAL, width) for _ in range(5 * width)])
        spare = 1 if width == 9 else rng.choice((0, 0, 1, 2)) * (width < 7)
        output, tolerance = compiled(source, spare, rng, fault_sizes(rng)), rng.choice((1e-6, 1e-6, 2e-3))
        least, most, phase = unitary_distances(source, output, contract.zero_inputs)
        for name, found in claims(Pair(source, output, contract, CAMPAIGN), tolerance):
            assert found.distance - found.slack <= most + FLOAT, name
            assert found.bound >= least - FLOAT, name
            if found.bound <= tolerance and found.phase is not None:
                assert abs(math.remainder(found.phase - phase, math.tau)) <= 6 * found.bound + FLOAT, name
            decided[name, "equal" if found.bound <= tolerance else found.exceeds(tolerance)] += 1
    assert sum(number for (_, verdict), number in decided.items() if verdict) >= count, decided
    if count > 100:
        assert decided["peeling", "equal"] + decided["peeling", True] >= count / 2
        assert all(decided[name, True] > 5 for name in METHODS if name != "stabilisers"), decided
        assert all(decided[name, "equal"] > 5 for name in list(METHODS)[:3]), decided


def drawn_dynamic(rng, names, width, is_dynamic):
    def operation():
        kind, qubit, bit = rng.random(), rng.randrange(width), rng.randrange(3)
        if kind < 0.65 or not is_dynamic:
            return drawn_gate(rng, names, width)
        if kind < 0.8:
            return Measure((qubit,), (bit,))
        if kind < 0.84:
            return Reset((qubit,))
        parity = Logic("^", (Bits((bit,)), Bits(((bit + 1) % 3,))))
        if kind < 0.87:
            return Assign((rng.randrange(3),), parity)
        if names is CLIFFORD:
            return If(rng.choice((parity, equals((bit,), 0))), (drawn_gate(rng, "xyz", width),))
        condition = rng.choice((parity, equals((0, 2), rng.randrange(4)), Logic("<", (Bits((0, 1, 2)), 3))))
        if kind < 0.9:
            body = (
                drawn_gate(rng, names[:9], width),
                Reset((qubit,)),
                Gate("ry", (qubit,), (0.4,)),
                Measure((qubit,), (bit,)),
            )
            return rng.choice((While(equals((bit,), 1), body), If(condition, body)))
        return If(condition, (drawn_gate(rng, names[:9], width),), (drawn_gate(rng, "xh", width),) * rng.randrange(2))

    last = [
        Measure((qubit,), (bit,)) for bit, qubit in enumerate(rng.sample(range(width), rng.randint(1, min(3, width))))
    ]
    return Program.of(width, [drawn_gate(rng, names, width), *(operation() for _ in range(5 * width)), *last], 3)


@pytest.mark.parametrize("names", [GENERAL, CLIFFORD], ids=["general", "clifford"])
@pytest.mark.parametrize("is_dynamic", [False, True])
def test_bounds_hold_the_distance_of_programs_that_measure(names, is_dynamic):
    rng, decided = random.Random(2), Counter()
    for _ in range(50):
        source = drawn_dynamic(rng, names, rng.randint(2, 4), is_dynamic)
        contract = replace(rng.choice((EXACT, DISTRIBUTION)), zero_inputs=rng.random() < 0.3)
        sizes = [None] * rng.randrange(2) if names is CLIFFORD else fault_sizes(rng)
        pair = Pair(source, compiled(source, rng.randrange(2), rng, sizes), contract, THOROUGH)
        simulation = dense.Simulation(pair)
        reached = max(simulation.on(None).distance, simulation.simple_witness()[0].distance)
        for name, found in claims(pair, 1e-6):
            assert found.bound >= reached - FLOAT, name
            if found.exceeds(1e-6):
                assert reached > (found.distance - found.slack) / 50, name
            if found.exceeds(1e-6) and found.label and name != "stabilisers":
                # Resets mix states, and the dense distance of mixed states is the smaller.
                shown = simulation.on(product_state(found.label[: pair.width])).distance
                assert shown * (4 if is_dynamic else 1) >= found.distance - found.slack - FLOAT, name
            decided[name, "equal" if found.bound <= 1e-6 else found.exceeds(1e-6)] += 1
    main = "stabilisers" if names is CLIFFORD else "peeling"
    assert decided[main, "equal"] > 10 and decided["whole cones", True] > 3, decided
    assert names is not CLIFFORD or decided[main, "equal"] + decided[main, True] == 50


@pytest.mark.parametrize("search", [cones.with_witness, chains.with_witness])
def test_a_reproducers_helper_sees_what_a_witness_claims(search):
    rng = random.Random(3)
    gates = [drawn_gate(rng, GENERAL[:10], 40) for _ in range(120)]
    faulty = [*gates[:60], Gate("ry", gates[60].qubits[:1], (0.5,)), *gates[60:]]
    found = search(
        Pair(Program.of(40, gates), Program.of(40, faulty), EXACT, CAMPAIGN).sides, CAMPAIGN, Goal(1e-6, 0.05)
    )
    observable = {wire: letter for wire, letter in enumerate(found.observable) if letter != "I"}
    expected, actual = (
        expectation(
            [(GATES[op.name].matrix(*op.params), op.qubits) for op in side], dict(enumerate(found.label)), observable
        )
        for side in (gates, faulty)
    )
    assert abs(expected - actual) / 2 == pytest.approx(found.distance, abs=1e-6)
    assert found.distance > 0.05
