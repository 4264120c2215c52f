"""The identities, inverses and data that the generators draw on are what they claim to be."""

import itertools
import random

import numpy as np
import pytest

from qfuzz.generators.identities import IDENTITIES
from qfuzz.generators.objects import PARTIAL, RECIPES
from qfuzz.program.form import Data, Gate
from qfuzz.program.gates import GATES, NEGATED, pauli_matrix
from qfuzz.program.inverses import inverse_of
from qfuzz.program.library import LIBRARY, embed


def matrix_of(gate):
    if gate.name in GATES:
        return GATES[gate.name].matrix(*gate.params)
    return LIBRARY[gate.name].matrix(len(gate.qubits), gate.data, gate.params)


def some_gate(rng, name):
    if name in GATES:
        width, count, data = GATES[name].num_qubits, len(GATES[name].params), {}
    else:
        width = rng.choice([width for width in RECIPES[name].widths if width < 6])
        count, data = LIBRARY[name].num_params, RECIPES[name].data(rng, width)
    return Gate(name, tuple(range(width)), tuple(rng.uniform(-3, 3) for _ in range(count)), data=Data(data))


@pytest.mark.parametrize("identity", IDENTITIES, ids=lambda identity: identity.text)
def test_the_sides_of_an_identity_are_equal(identity):
    width, products = identity.num_qubits, []
    for side in identity.sides(tuple(range(width)), {"a": 0.37, "b": -1.1}):
        product = np.eye(1 << width)
        for gate in side:
            product = embed(matrix_of(gate), gate.qubits, width) @ product
        products.append(product)
    assert len(products) > 1
    for other in products[1:]:
        assert abs(np.vdot(products[0], other)) == pytest.approx(1 << width)


def test_inverses_are_exact():
    rng = random.Random(0)
    gates = [some_gate(rng, name) for name in [*GATES, *LIBRARY] for _ in range(4)]
    pairs = [(gate, inverse) for gate in gates if (inverse := inverse_of(gate))]
    assert len(pairs) > 0.75 * len(gates)
    for gate, inverse in pairs:
        assert np.allclose(matrix_of(inverse), matrix_of(gate).conj().T), gate.name


def test_a_gate_is_marked_clifford_if_it_maps_paulis_to_paulis():
    for spec in GATES.values():
        if spec.params or spec.num_qubits > 3:
            assert not spec.clifford, spec.name
            continue
        paulis = np.array([pauli_matrix(word) for word in itertools.product("IXYZ", repeat=spec.num_qubits)])
        images = spec.matrix() @ paulis @ spec.matrix().conj().T
        overlaps = abs(np.einsum("aij,bji->ab", images, paulis)) / 2**spec.num_qubits
        assert spec.clifford == np.allclose(overlaps.max(axis=1), 1), spec.name


def test_the_angle_of_a_rotation_adds_up():
    for spec in GATES.values():
        if spec.params == "a" and spec.inverse == NEGATED:
            assert np.allclose(spec.matrix(0.4) @ spec.matrix(0.7), spec.matrix(1.1)), spec.name


@pytest.mark.parametrize("name", LIBRARY)
def test_an_object_is_unitary_where_it_is_defined(name):
    rng = random.Random(1)
    for _ in range(300 if name == "unitary" else 25):
        matrix = matrix_of(some_gate(rng, name))
        if name in PARTIAL or name == "initialize":
            matrix = matrix[:, matrix.any(axis=0)]
        assert matrix.size
        assert np.abs(matrix.conj().T @ matrix - np.eye(matrix.shape[1])).max() < 1e-13
