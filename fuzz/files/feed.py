"""Hands the user's programs to a campaign, and accounts for each that was not fully judged."""

from __future__ import annotations

import time
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from qfuzz.campaign.seeds import Seeds
from qfuzz.campaign.store import Store
from qfuzz.files.loading import Loaded, printable
from qfuzz.oracles.equivalence import compare
from qfuzz.oracles.limits import Undecided
from qfuzz.program.form import Program
from qfuzz.program.walk import count_ops

SMALL = 30  # operations; up to here a program meets each pass under several settings
REPEATS_WHEN_SMALL = 3
_MOST_LINES = 20
_AXES = ("declined", "undecided", "refused")


class FileFeed:
    """The smallest programs go first, so that a slow one cannot keep them from being checked."""

    name = "files"
    joins_corpus = False

    def __init__(self, loaded: Loaded, deadline: float = float("inf")) -> None:
        self.loaded, self._deadline = loaded, deadline
        self.repeats = 1
        self._waiting = deque(sorted(loaded.programs, key=lambda pair: count_ops(pair[1])))
        self._beyond_reference: dict[str, str] = {}
        self._store: Store | None = None
        self._before: Counter[tuple[str, str, str]] = Counter()
        self._closed = self.out_of_time = False

    def start(self, store: Store, seeds: Seeds) -> None:
        self._store = store
        self._before = self._counts()

    def poll(self) -> list[tuple[str, Program]]:
        """One at a time, because `repeats` is that program's."""
        if not self._waiting:
            return []
        origin, program = self._waiting.popleft()
        self.repeats = REPEATS_WHEN_SMALL if count_ops(program) <= SMALL else 1
        try:
            compare(program, program)
        except Undecided as reason:
            self._beyond_reference[origin] = str(reason)
        return [(origin, program)]

    @property
    def exhausted(self) -> bool:
        return not self._waiting

    def close(self) -> None:
        self._closed, self.out_of_time = True, time.monotonic() >= self._deadline

    def _counts(self) -> Counter[tuple[str, str, str]]:
        query = "SELECT axis, compiler, name, sum(value) FROM counts WHERE axis IN (?, ?, ?) GROUP BY 1, 2, 3"
        rows = self._store.execute(query, *_AXES) if self._store else ()
        return Counter({(axis, compiler, name): round(value) for axis, compiler, name, value in rows})

    def status(self) -> dict[str, Any]:
        loaded, counts = self.loaded, self._counts() - self._before if self._closed else Counter()
        reasons: dict[str, list[dict[str, Any]]] = {axis: [] for axis in _AXES}
        for (axis, compiler, text), count in counts.most_common():
            if axis == "declined":
                files = (origin for origin, _ in loaded.programs if text.startswith(f"{origin}: "))
                file = max(files, key=len, default="")
                reasons[axis].append({"file": file, "target": compiler, "reason": text.removeprefix(f"{file}: ")})
            else:
                reasons[axis].append({"target": compiler, "reason": text, "checks": count})
        status = {
            "programs": len(loaded.programs),
            "bad": [asdict(remark) for remark in loaded.bad],
            "skipped": [asdict(remark) for remark in loaded.skipped],
            "crashes": [asdict(remark) for remark in loaded.crashes],
            "beyond_reference": [{"file": file, "reason": reason} for file, reason in self._beyond_reference.items()],
            **reasons,
            "out_of_time": self.out_of_time,
        }
        head = f"Your programs: {len(loaded.programs):,} read"
        head += f"; bad files: {len(loaded.bad):,}" if loaded.bad else ""
        return {**status, "summary": "\n  ".join([head, *map(printable, _details(status) if self._closed else ())])}


def _details(status: dict[str, Any]) -> Iterator[str]:
    templates = {
        "declined": "{file}: declined by {target}: {reason}",
        "beyond_reference": "{file}: checked for crashes and invalid output, not for meaning: {reason}",
        "undecided": "undecided on {target} ({checks:,}): {reason}",
    }
    for key, template in templates.items():
        yield from (template.format(**entry) for entry in status[key][:_MOST_LINES])
        if len(status[key]) > _MOST_LINES:
            yield f"and {len(status[key]) - _MOST_LINES:,} more like these; --json lists them all"
    if status["out_of_time"]:
        yield "time ran out, so the largest programs may have missed passes; raise --time, or narrow with --pass"
