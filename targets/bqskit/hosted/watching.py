"""Records the passes that a script runs. They run in the runtime's workers, which inherit the hooks.

See `targets.watching`.
"""

from __future__ import annotations

import contextlib
from typing import Any

import bqskit
from bqskit.compiler import Workflow
from bqskit.passes import ExtractMeasurements, PassAlias, RestoreMeasurements, SynthesisPass

from qfuzz.targets.bqskit.hosted import toolkit
from qfuzz.targets.bqskit.hosted.adapter import read
from qfuzz.targets.bqskit.hosted.pairing import pair
from qfuzz.targets.host.adapter import Unreadable
from qfuzz.targets.watching.calls import Pass
from qfuzz.targets.watching.recording import APPROXIMATES, Recording, Sdk, own_pass, scalars, wrap

SDK = Sdk("bqskit", "bqskit", bqskit.__version__, toolkit, read, pair)
_USUAL_THRESHOLD = 1e-8


def install() -> None:
    wrap(Workflow, "run", _run)


def _run(original: Any, workflow: Any, circuit: Any, data: Any) -> Any:
    """A view of the workflow runs, since the workflow itself may be pickled and sent on."""
    view = object.__new__(type(workflow))
    vars(view).update(vars(workflow), _passes=[_Watched(one) if _is_single(one) else one for one in workflow._passes])
    return original(view, circuit, data)


def _is_single(one: Any) -> bool:
    """One that runs workflows is seen through their passes. RestoreMeasurements undoes what is not judged."""
    is_control = type(one).__module__.startswith("bqskit.passes.control")
    return not is_control and not isinstance(one, (Workflow, PassAlias, ExtractMeasurements, RestoreMeasurements))


class _Watched:
    def __init__(self, inner: Any) -> None:
        self.inner, self.name = inner, inner.name

    async def run(self, circuit: Any, data: Any) -> None:
        """Other tasks run while this one waits, so the recording is entered only once the pass has ended."""
        __tracebackhide__ = True
        recording = Recording(SDK, type(self.inner).__name__, self.inner)
        with recording.looking():
            starts, ends = list(data.initial_mapping), list(data.final_mapping)
            self._describe(recording, circuit, data)
            recording.begin(circuit)
        with contextlib.ExitStack() as stack:
            try:
                await self.inner.run(circuit, data)
            finally:
                stack.enter_context(recording)
            if not recording.call.unread:
                with recording.looking():
                    qubits = recording.before.qubits
                    initial = _moved(qubits, starts, data.initial_mapping)
                    recording.end(circuit, initial, _moved(qubits, ends, data.final_mapping), recording.before.bits)

    def _describe(self, recording: Recording, circuit: Any, data: Any) -> None:
        one, name = self.inner, recording.call.name
        recording.call.passes = [
            Pass(name, name, scalars(vars(one))) if SDK.owns(type(one)) else own_pass(type(one), one)
        ]
        recording.excuse(APPROXIMATES, getattr(one, "success_threshold", 0) > _USUAL_THRESHOLD)
        if isinstance(one, SynthesisPass) or hasattr(one, "success_threshold"):
            matrix = circuit.get_unitary()
            is_its_own = type(data.target) is type(matrix) and data.target.shape == matrix.shape
            is_its_own = is_its_own and matrix.get_distance_from(data.target) < 1e-3
            recording.excuse("its target is not the unitary of its input", not is_its_own)


def _moved(qubits: list[int], old: list[int], new: Any) -> list[int]:
    """The mappings say where the qudits of the workflow's input are, so a pass moves them by the difference."""
    if old == list(new):
        return qubits
    if sorted(old) != qubits:
        raise Unreadable("a mapping that leaves out some of the qudits")
    return [new[old.index(qubit)] for qubit in qubits]
