"""Run-time assertions of the state that a program has reached from all zeros. None of them may ever fire.

Each undoes the gates that made the state, tests for zeros in its own way, and makes the state again.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from qfuzz.program.features import Profile
from qfuzz.program.form import Gate, Measure, Op, Program
from qfuzz.program.walk import qubits_of
from qfuzz.transforms.algebra import is_plain
from qfuzz.transforms.base import Family, Rewritten
from qfuzz.transforms.editing import jumps, undone, with_bit, with_qubits
from qfuzz.transforms.relation import Relation

FAMILY = Family("assertions")
WIDEST, LONGEST = 3, 8  # qubits of an asserted state, and gates that make it
_PRECONDITION = "up to three qubits that a few gates have entangled with no other"
_RELATION = "same from all zeros; further bits stay 0"
_Test = Callable[[Sequence[int], Sequence[int], Sequence[int]], list[Op]]  # of the qubits, the ancillas and the flags


def _known_states(body: Sequence[Op]) -> Iterator[tuple[int, list[Gate]]]:
    """Each place after a gate whose qubits are in a pure state, with the gates that made it."""
    made_by: dict[int, frozenset[int] | None] = {}  # for each qubit, the places of those gates
    for at, op in enumerate(body):
        if jumps([op]):
            return
        before = [made_by.get(qubit, frozenset()) for qubit in qubits_of([op])]
        places = frozenset({at}).union(*filter(None, before))
        gates = [gate for gate in map(body.__getitem__, sorted(places)) if is_plain(gate)]
        qubits = qubits_of([op, *gates])
        is_known = None not in before and len(places) == len(gates) <= LONGEST and len(qubits) <= WIDEST
        made_by |= dict.fromkeys(qubits, places if is_known else None)
        if is_known:
            yield at + 1, gates


def _asserted(
    program: Program, rng: random.Random, test: _Test, further: Callable[[int], tuple[int, int]]
) -> Rewritten:
    """`further` gives the ancillas and flags that a state of so many qubits needs."""
    if not (states := list(_known_states(program.body))):
        return None
    at, gates = rng.choice(states)
    qubits = sorted(qubits_of(gates))
    ancillas, flags = further(len(qubits))
    wider = with_qubits(program, ancillas) if ancillas else program
    for _ in range(flags):
        wider = with_bit(wider)
    silent = tuple(range(program.num_bits, wider.num_bits))
    tested = test(qubits, range(program.num_qubits, wider.num_qubits), silent)
    body = (*program.body[:at], *undone(gates), *tested, *gates, *program.body[at:])
    return replace(wider, body=body), replace(Relation.same(program, phase=False), silent=silent, from_zero=True)


def _read(qubits: Sequence[int], flags: Sequence[int]) -> list[Op]:
    return [Measure((qubit,), (flag,)) for qubit, flag in zip(qubits, flags, strict=True)]


@FAMILY.add(_PRECONDITION, _RELATION, weight=0.7)
def projective_assertion(program: Program, rng: random.Random, profile: Profile) -> Rewritten:
    """Measures the projector on the expected state, in place."""
    return _asserted(program, rng, lambda qubits, _, flags: _read(qubits, flags), lambda width: (0, width))


@FAMILY.add(_PRECONDITION, _RELATION, weight=0.7)
def swap_assertion(program: Program, rng: random.Random, profile: Profile) -> Rewritten:
    """Swaps what should be zeros with fresh ancillas, and measures those."""

    def test(qubits: Sequence[int], ancillas: Sequence[int], flags: Sequence[int]) -> list[Op]:
        return [*(Gate("swap", pair) for pair in zip(qubits, ancillas, strict=True)), *_read(ancillas, flags)]

    return _asserted(program, rng, test, lambda width: (width, width))


@FAMILY.add(_PRECONDITION, _RELATION, weight=0.7)
def ndd_assertion(program: Program, rng: random.Random, profile: Profile) -> Rewritten:
    """Discriminates the expected state without destroying it, by the phase that its stabiliser kicks back."""

    def test(qubits: Sequence[int], ancillas: Sequence[int], flags: Sequence[int]) -> list[Op]:
        turn, some = Gate("h", tuple(ancillas)), rng.sample(qubits, rng.randint(1, len(qubits)))
        return [turn, *(Gate("cz", (*ancillas, qubit)) for qubit in some), turn, *_read(ancillas, flags)]

    return _asserted(program, rng, test, lambda width: (1, 1))
