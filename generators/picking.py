"""Picking gates for a pattern from a list of names, whatever the program's own alphabet."""

from __future__ import annotations

import functools
from collections.abc import Sequence

from qfuzz.generators import unitaries
from qfuzz.generators.scope import Scope
from qfuzz.program.form import Gate, Op
from qfuzz.program.gates import GATES

# The gates that commute with a Pauli on one of their operands: a name, and after a colon that operand's place if not 0.
COMMUTING = {
    "z": "z s sdg t tdg rz rz p u1 zpow cx cx cy cz cz:1 ch cp cp:1 crz crz:1 crx rzz rzx cs zzmax czpow ccx ccz cswap",
    "x": "x x sx sxdg rx rx v vdg xpow cx:1 cx:1 crx:1 csx:1 rxx rzx:1 xxpow cxpow:1 ccx:2",
    "y": "y y ry ry ypow cy:1 cry:1 ryy yypow",
}


@functools.lru_cache(maxsize=1024)
def usable(gates: frozenset[str], entries: str, width: int) -> list[tuple[str, int]]:
    parts = (entry.partition(":") for entry in entries.split())
    return [(name, int(place or 0)) for name, _, place in parts if name in gates and GATES[name].num_qubits <= width]


def pick(scope: Scope, entries: str, on: int | None = None) -> list[Gate]:
    """One of the listed gates that the profile has, with the entry's operand on the given qubit."""
    choices = usable(scope.swarm.profile.gates, entries, scope.max_width)
    if not choices:
        return []
    name, place = scope.swarm.rng.choice(choices)
    qubits = list(scope.pick_qubits(GATES[name].num_qubits))
    if on is not None:
        if on in qubits:
            qubits[qubits.index(on)] = qubits[place]
        qubits[place] = on
    params, tags = unitaries.draw_params(scope, name), unitaries.draw_tags(scope)
    return [Gate(name, tuple(qubits), params, tags=tags, style=scope.swarm.style())]


def undone(scope: Scope, gates: Sequence[Gate]) -> list[Op]:
    return [unitaries.undoing(scope, gate) for gate in reversed(gates)]


def commuting_run(scope: Scope, axis: str, qubit: int, count: int) -> list[Gate]:
    return [gate for _ in range(count) for gate in pick(scope, COMMUTING[axis], qubit)]
