"""QDiff's seven gate identities, each in both directions. All keep the global phase."""

from __future__ import annotations

import random
from collections.abc import Iterator
from functools import partial

from qfuzz.generators.identities import Identity
from qfuzz.program.features import Profile
from qfuzz.program.form import Block, Gate, Op, Program
from qfuzz.program.walk import remap
from qfuzz.transforms.algebra import is_plain
from qfuzz.transforms.base import SAME, Rewritten, Transform
from qfuzz.transforms.editing import Edit, Site, edit_somewhere

_TOFFOLI = "h 2; cx 12; tdg 2; cx 02; t 2; cx 12; tdg 2; cx 02; t 1; t 2; h 2; cx 01; t 0; tdg 1; cx 01"
# The name of each direction, and the two sides, with qubits as digits.
_RULES = (
    ("swap-to-cx", "cx-to-swap", "swap 01", "cx 01; cx 10; cx 01"),
    ("insert-hh", "cancel-hh", "", "h 0; h 0"),
    ("x-to-hssh", "hssh-to-x", "x 0", "h 0; s 0; s 0; h 0"),
    ("z-to-ss", "ss-to-z", "z 0", "s 0; s 0"),
    ("cz-to-cx", "cx-to-cz", "cz 01", "h 1; cx 01; h 1"),
    ("insert-czcz", "cancel-czcz", "", "cz 01; cz 01"),
    ("toffoli-to-cx", "cx-to-toffoli", "ccx 012", _TOFFOLI),
)


def _gates(side: str) -> tuple[Gate, ...]:
    return tuple(Identity(side, 3).sides((0, 1, 2), {})[0]) if side else ()


def _match(pattern: tuple[Gate, ...], ops: Block) -> dict[int, int] | None:
    """The qubit that each of the pattern's stands for."""
    qubits: dict[int, int] = {}
    for wanted, op in zip(pattern, ops, strict=False):
        if not is_plain(op) or op.name != wanted.name:
            return None
        if any(qubits.setdefault(place, qubit) != qubit for place, qubit in zip(wanted.qubits, op.qubits, strict=True)):
            return None
    return qubits if len(ops) == len(pattern) and len(set(qubits.values())) == len(qubits) else None


def _exchange(
    old: tuple[Gate, ...], new: tuple[Gate, ...], program: Program, rng: random.Random, profile: Profile
) -> Rewritten:
    width = len({qubit for gate in old + new for qubit in gate.qubits})

    def rule(site: Site) -> Edit | None:
        if not old:
            return Edit(remap(new, rng.sample(range(program.num_qubits), width)), 0)
        qubits = _match(old, site.block[site.index : site.index + len(old)])
        return None if qubits is None else Edit(remap(new, qubits), len(old))

    def starts(op: Op | None) -> bool:
        return not old or (isinstance(op, Gate) and op.name == old[0].name)

    return edit_somewhere(program, rng, rule, starts) if width <= program.num_qubits else None


def _words(side: str) -> str:
    return "6 cx and 9 one-qubit gates" if side == _TOFFOLI else " ".join(gate.name for gate in _gates(side))


def _both_directions() -> Iterator[Transform]:
    for forwards, backwards, left, right in _RULES:
        for name, old, new in ((forwards, left, right), (backwards, right, left)):
            summary = f"Replaces {_words(old)} by {_words(new) or 'nothing'}" if old else f"Inserts {_words(new)}"
            precondition = _words(old) + " in a row" * (";" in old) if old else "enough qubits"
            rewrite = partial(_exchange, _gates(old), _gates(new))
            yield Transform(name, "QDiff", summary, precondition, SAME, rewrite, 1.0 if old else 0.3, _gates(old))


TRANSFORMS = tuple(_both_directions())
