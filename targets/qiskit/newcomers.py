"""How to call a pass that has no entry, from the names of its arguments."""

from __future__ import annotations

from collections.abc import Sequence

from qfuzz.targets.qiskit.hardware import Hardware
from qfuzz.targets.qiskit.rows import on_device, row
from qfuzz.targets.qiskit.state import Fact
from qfuzz.targets.steps.entry import Entry
from qfuzz.targets.steps.signatures import Parameter

_SUPPLIED = {
    "target": "target",
    "coupling_map": "coupling_map",
    "basis_gates": "basis",
    "equivalence_library": "SessionEquivalenceLibrary",
}


def newcomer(name: str, arguments: Sequence[Parameter]) -> Entry:
    """One that takes a coupling map may route, and one that takes only a target may count on a routed circuit."""
    taken = [one.name for one in arguments if one.name in _SUPPLIED]
    given = ", ".join(f"{key}={_SUPPLIED[key]}" for key in taken)
    if "coupling_map" in taken or "target" in taken:
        needs = Fact.NARROW | Fact.LAID_OUT if "coupling_map" in taken else Fact.ROUTED | Fact.TRANSLATED
        device = Hardware(coupled=1, target=1, timed=0.5, fixed_angles=0)
        return row(name, on_device(None, None, given), withheld=taken, needs=needs, device=device)
    if "basis_gates" in taken:
        return row(name, on_device(None, given), withheld=taken, device=Hardware())
    return row(name, on_device(given), withheld=taken)
