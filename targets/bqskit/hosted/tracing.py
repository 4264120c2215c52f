"""Shows the circuit after each pass of a workflow, for blame."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from bqskit.compiler import BasePass, Workflow
from bqskit.passes import ExtractMeasurements, IfThenElsePass, RestoreMeasurements

_KEY = "snapshots"


class _Snapshot(BasePass):
    def __init__(self, after: str) -> None:
        self.after = after

    async def run(self, circuit: Any, data: Any) -> None:
        copy = circuit.copy()
        if ExtractMeasurements.key in data and not any(hasattr(op.gate, "measurements") for op in copy):
            await RestoreMeasurements().run(copy, data)
        data[_KEY].append((self.after, copy, list(data.initial_mapping), list(data.final_mapping)))


def _with_snapshots(passes: Iterable[Any]) -> Iterator[Any]:
    for one in passes:
        if type(one) is Workflow:
            yield from _with_snapshots(one)
        elif type(one) is IfThenElsePass:
            branches = (branch and list(_with_snapshots(branch)) for branch in (one.on_true, one.on_false))
            yield IfThenElsePass(one.condition, *branches)
        else:
            yield from (one, _Snapshot(one.name))


def traced(compiler: Any, circuit: Any, workflow: Any, snapshot: Callable[..., None]) -> tuple[Any, Any]:
    compiled, data = compiler.compile(circuit, list(_with_snapshots(workflow)), True, data={_KEY: []})
    for taken in data[_KEY]:
        snapshot(*taken)
    return compiled, data
