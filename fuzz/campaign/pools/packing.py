"""Pickles jobs. Most of a job is findings and triggers that earlier jobs held too, so each is pickled only once."""

from __future__ import annotations

import copyreg
import functools
import io
import pickle
from typing import Any

from qfuzz.crashes.finding import Finding
from qfuzz.program.form import Program
from qfuzz.worker.grouping import Form
from qfuzz.worker.messages import Job, JobSettings, Pace

MOST_REMEMBERED, LARGEST_REMEMBERED = 4096, 16_000  # values, and bytes of one
_pickled: dict[int, tuple[object, bytes]] = {}  # by `id`, which stays the value's own for as long as it is held here


class Paces(dict[str, Pace]):
    """One target's. It must not change once a job holds it."""

    @functools.cached_property
    def _bytes(self) -> bytes:
        return pickle.dumps([(name, *pace) for name, pace in self.items()])

    def __reduce__(self) -> Any:
        return _paces_in, (self._bytes,)


def _paces_in(data: bytes) -> dict[str, Pace]:
    return {name: Pace(*pace) for name, *pace in pickle.loads(data)}


def _reduced(value: object) -> Any:
    if (held := _pickled.get(id(value))) is None:
        if len(data := pickle.dumps(value)) > LARGEST_REMEMBERED:
            return pickle.loads, (data,)
        if len(_pickled) >= MOST_REMEMBERED:
            _pickled.clear()
        held = _pickled[id(value)] = value, data
    # A worker would seldom meet a seed again.
    return pickle.loads if isinstance(value, Program) else _shared, (held[1],)


@functools.lru_cache(maxsize=MOST_REMEMBERED)
def _shared(data: bytes) -> Any:
    """In the worker, which likewise unpickles each only once."""
    return pickle.loads(data)


def packed(job: Job[Any], settings: JobSettings) -> bytes:
    """`pickle.loads` gives the pair back."""
    pickler = pickle.Pickler(stream := io.BytesIO())
    pickler.dispatch_table = {**copyreg.dispatch_table, Finding: _reduced, Form: _reduced, Program: _reduced}
    pickler.dump((job, settings))
    return stream.getvalue()
