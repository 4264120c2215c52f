"""How to call a pass or plug-in that has no entry, from its name and those of its arguments."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from qfuzz.targets.qiskit.hardware import Hardware
from qfuzz.targets.qiskit.presets import TRANSPILE
from qfuzz.targets.qiskit.rows import INPUT, on_device, row
from qfuzz.targets.qiskit.state import Fact
from qfuzz.targets.qiskit.synthesis import unitary_plugin
from qfuzz.targets.steps.entry import Entry, Use
from qfuzz.targets.steps.signatures import Parameter

_CHIP = Hardware(coupled=1, target=1, timed=0.5, fixed_angles=0)
SUPPLIED = {
    "target": "target",
    "coupling_map": "coupling_map",
    "basis_gates": "basis",
    "equivalence_library": "SessionEquivalenceLibrary",
}


def newcomer(name: str, arguments: Sequence[Parameter]) -> Entry | None:
    """A new plug-in for a kind of object that programs have needs no entry: it is chosen like the others."""
    kind, _, method = name.partition(".")
    if kind == "unitary":
        return unitary_plugin(method, range(1, 4))
    if kind.endswith("_method"):
        options = {key: TRANSPILE.options[key] for key in ("optimization_level", "seed")}

        def source(use: Use) -> str:
            return use.resolve(TRANSPILE.source).replace(INPUT, f"{INPUT}, {kind}={method!r}")

        return replace(TRANSPILE, name=name, source=source, share=0.5, options=options, device=_CHIP)
    return None if method else _pass(name, arguments)


def _pass(name: str, arguments: Sequence[Parameter]) -> Entry:
    """One that takes a coupling map may route, and one that takes only a target may count on a routed circuit."""
    taken = [one.name for one in arguments if one.name in SUPPLIED]
    given = ", ".join(f"{key}={SUPPLIED[key]}" for key in taken)
    if "coupling_map" in taken or "target" in taken:
        needs = Fact.NARROW | Fact.LAID_OUT if "coupling_map" in taken else Fact.ROUTED | Fact.TRANSLATED
        return row(name, on_device(None, None, given), withheld=taken, needs=needs, device=_CHIP)
    if "basis_gates" in taken:
        return row(name, on_device(None, given), withheld=taken, device=Hardware())
    return row(name, on_device(given), withheld=taken)
