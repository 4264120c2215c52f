"""Rewrite rules that nobody wrote down: small circuits are enumerated, and those with one matrix are equal.

As in Quartz, a circuit is extended only if it and its tail are the first of their classes, so that no rule merely pads
a shorter one. Angles are formal, so a rule holds for all their values.
"""

from __future__ import annotations

import functools
import itertools
import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from qfuzz.program.expressions import arith
from qfuzz.program.features import Profile
from qfuzz.program.form import Angle, Gate, Op, Program
from qfuzz.program.gates import GATES, Matrix
from qfuzz.program.walk import qubits_of, remap
from qfuzz.transforms.algebra import are_equal, are_equal_up_to_phase, is_plain, product_of
from qfuzz.transforms.base import Family, Rewritten
from qfuzz.transforms.editing import Edit, Site, edit_somewhere

FAMILY = Family("discovered")
MOST_CIRCUITS, MOST_TRIES = 3000, 6  # of one gate set; and places in one program, as each may need its own
WIDEST, LONGEST = 3, 4  # qubits and gates of what is replaced
_A, _B = 0.7310585786, 1.9128709292  # the values of the two formal angles, which have no simple relation
_COMPANY = ("h", "h", "x", "z", "s", "sdg", "sx", "t", "rz", "rx", "cx", "cx", "cz", "swap")
Circuit = tuple[Gate, ...]


def _terms(first: Angle, second: Angle) -> list[Angle]:
    return [first, arith("neg", first), second, arith("neg", second), arith("+", first, second)]


def _fingerprints(matrices: Matrix) -> list[int]:
    """The size of one amplitude between two unremarkable states, which a global phase does not change."""
    left, right = np.random.default_rng(0).normal(size=(2, matrices.shape[-1], 2)).view(complex)[..., 0]
    return np.rint(abs(matrices @ right @ left) * 1e8).astype(int).tolist()


@functools.lru_cache(maxsize=64)
def equal_circuits(names: frozenset[str], width: int, angles: int) -> dict[int, list[Circuit]]:
    """The classes of circuits of these gates, by fingerprint and with the shortest first."""
    terms = _terms(_A, _B)[: (0, 2, 5)[angles]]
    letters = [
        Gate(name, qubits, params)
        for name in sorted(names)
        for qubits in itertools.permutations(range(width), GATES[name].num_qubits)
        for params in itertools.product(terms, repeat=len(GATES[name].params))
    ]
    factors = np.array([product_of([letter], range(width)) for letter in letters])
    level: dict[tuple[int, ...], Matrix] = {(): np.eye(1 << width, dtype=complex)}
    classes = defaultdict[int, list[tuple[int, ...]]](list, {_fingerprints(level[()][None])[0]: [()]})
    left = MOST_CIRCUITS
    while level and left > 0:
        longer = ((*word, at) for word in level for at in range(len(letters)) if not word or (*word[1:], at) in level)
        words = list(itertools.islice(longer, left))
        if not words:
            break
        matrices = factors[[word[-1] for word in words]] @ np.array([level[word[:-1]] for word in words])
        level, left = {}, left - len(words)
        for word, matrix, mark in zip(words, matrices, _fingerprints(matrices), strict=True):
            if mark not in classes:
                level[word] = matrix
            classes[mark].append(word)
    return {
        mark: [tuple(map(letters.__getitem__, word)) for word in words] for mark, words in classes.items() if words[1:]
    }


def _equal_to(gates: Sequence[Gate], company: Sequence[str], rng: random.Random) -> Edit | None:
    qubits, angles = sorted(qubits_of(gates)), list(dict.fromkeys(angle for gate in gates for angle in gate.params))
    if len(qubits) > WIDEST or len(angles) > 2:
        return None
    formal, wires = dict(zip(angles, (_A, _B), strict=False)), range(len(qubits))
    old = tuple(
        Gate(gate.name, tuple(map(qubits.index, gate.qubits)), tuple(map(formal.__getitem__, gate.params)))
        for gate in gates
    )
    matrix, names = product_of(old, wires), frozenset([*company, *(gate.name for gate in gates)])
    others = equal_circuits(names, len(qubits), len(angles)).get(_fingerprints(matrix[None])[0], [])
    new = rng.choice([other for other in others if other != old] or [old])
    if new == old or not are_equal_up_to_phase(matrix, product := product_of(new, wires)):
        return None
    actual = dict(zip(_terms(_A, _B), _terms(angles[0], angles[-1]), strict=True)) if angles else {}
    ops = tuple(replace(gate, params=tuple(map(actual.__getitem__, gate.params))) for gate in new)
    return Edit(remap(ops, qubits), len(gates), phase=are_equal(matrix, product))


def _is_simple(op: Op | None) -> bool:
    return is_plain(op) and GATES[op.name].params in ("", "a")


@FAMILY.add("a gate with at most one angle", "same, or same up to phase", weight=3)
def discovered_rule(program: Program, rng: random.Random, profile: Profile) -> Rewritten:
    """Replaces a few gates by another circuit of their class, among all small ones of those gates and some others."""
    offered, tries = [name for name in _COMPANY if name in profile.gates], itertools.count()

    def rule(site: Site) -> Edit | None:
        if next(tries) >= MOST_TRIES:
            return None
        run = [op for op in site.run(_is_simple, rng.randint(1, LONGEST)) if isinstance(op, Gate)]
        company = rng.sample(offered, min(len(offered), 3))
        edits = (_equal_to(run[:length], company, rng) for length in range(len(run), 0, -1))
        return next(filter(None, edits), None)

    return edit_somewhere(program, rng, rule, _is_simple)
