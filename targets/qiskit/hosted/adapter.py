"""What a host needs from Qiskit."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Collection
from importlib import metadata
from typing import Any

from qiskit import qasm2, qasm3, qpy  # noqa: F401 - so that they are among the names of `qiskit`
from qiskit.transpiler.basepasses import BasePass
from qiskit.transpiler.passes.synthesis.plugin import HighLevelSynthesisPluginManager, UnitarySynthesisPluginManager
from qiskit.transpiler.preset_passmanagers.plugin import PassManagerStagePluginManager

from qfuzz.targets.host.census import Member, walk
from qfuzz.targets.qiskit.hosted import meanings, toolkit
from qfuzz.targets.qiskit.hosted.late_plugins import defer
from qfuzz.targets.qiskit.hosted.readback import read
from qfuzz.targets.qiskit.hosted.simulation import full_copy

__all__ = ["MODULES", "PACKAGES", "census", "copy", "draw", "passes", "read", "running_pass", "toolkit"]

MODULES = (
    "qfuzz.targets.laws.hosted.meanings",  # before the module `qiskit.synthesis.evolution`
    "qiskit",
    "qiskit.circuit",
    "qiskit.circuit.classical",
    "qiskit.circuit.library",
    "qiskit.circuit.library.templates",
    "qiskit.circuit.equivalence_library",
    "qiskit.converters",
    "qiskit.quantum_info",
    "qiskit.synthesis",
    "qiskit.transpiler",
    "qiskit.transpiler.passes",
    "qiskit.transpiler.passes.routing.commuting_2q_gate_routing",
    "qiskit.transpiler.preset_passmanagers",
    "qiskit.passmanager",
    "qiskit.qasm3",
    "qiskit.providers.fake_provider",
    "copy",
    "io",
    "pickle",
    "qiskit.primitives",
    "qiskit.result",
    *meanings.MODULES,
)
PACKAGES = (
    "qiskit",
    "qiskit-aer",
    "qiskit-qasm3-import",
    "sympy",
    "z3-solver",
    "python-constraint",
    "qiskit-ibm-runtime",
)
_STAGES = ("init", "layout", "routing", "translation", "optimization", "scheduling")
_PLUGIN_GROUPS = {"qiskit.synthesis": "", "qiskit.unitary_synthesis": "unitary."}
_PLUGIN_GROUPS.update({f"qiskit.transpiler.{stage}": f"{stage}_method." for stage in _STAGES})

defer("qiskit.transpiler.translation", "qiskit_ibm_runtime")
# Finding the plug-ins takes far longer than a compilation; done here, it is shared by every forked process.
HighLevelSynthesisPluginManager()
UnitarySynthesisPluginManager()
PassManagerStagePluginManager()


def _is_pass(value: Any) -> bool:
    return inspect.isclass(value) and issubclass(value, BasePass) and not inspect.isabstract(value)


@functools.cache
def census() -> dict[str, Member]:
    return walk(_is_pass, "qiskit.transpiler", "qiskit.synthesis")


def passes() -> list[str]:
    """Passes by their class's name, synthesis plug-ins as `object.method`, and others as in `layout_method.dense`."""
    entries = metadata.distribution("qiskit").entry_points
    plugins = [_PLUGIN_GROUPS[entry.group] + entry.name for entry in entries if entry.group in _PLUGIN_GROUPS]
    return [*census(), *plugins]


def copy(circuit: Any) -> Any:
    return full_copy(circuit)


def further_wires(circuit: Any, known: Collection[Any]) -> list[Any]:
    return [] if all(qubit in known for qubit in circuit.qubits) else toolkit.wires_of(circuit)


def draw(circuit: Any) -> str:
    return str(circuit.draw("text", fold=120))


def running_pass(frame: Any) -> str | None:
    """Or the pass whose result a tracer is reading."""
    if (frame.f_globals.get("__name__"), frame.f_code.co_name) == ("qiskit.qpy.interface", "load"):
        return "qpy.load"  # the round trip's step is named after its first half
    owner = frame.f_locals.get("pass_" if frame.f_code.co_name == "after_pass" else "self")
    if not isinstance(owner, BasePass):
        return None
    prefix = "ibm." * type(owner).__module__.startswith("qiskit_ibm_runtime")  # some have the names of Qiskit's
    return prefix + type(owner).__name__
