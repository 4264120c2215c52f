"""Hands the user's programs to a campaign, and accounts for each that was not fully judged."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from qfuzz.campaign.gaps import shortfall
from qfuzz.crashes.text import one_line, plural
from qfuzz.files.loading import Loaded, printable
from qfuzz.oracles.equivalence import compare
from qfuzz.oracles.limits import Undecided
from qfuzz.program.form import Gate, Program
from qfuzz.program.walk import count_ops
from qfuzz.store.corpus import Seeds
from qfuzz.store.database import Store
from qfuzz.store.facts import FeedStatus
from qfuzz.store.policy import Policy
from qfuzz.store.tally import Tally, total

SMALL = 30  # operations; up to here a program meets each pass under several settings
REPEATS_WHEN_SMALL = 3
_MOST_LINES = 20
_AXES = ("declined", "undecided", "refused")


class FileFeed:
    """The smallest programs go first, so that a slow one cannot keep them from being checked."""

    name = "files"
    joins_corpus = False

    def __init__(self, loaded: Loaded, paths: Sequence[Path] = ()) -> None:
        """`paths` are the files and folders that were asked for by name."""
        self.loaded, self._paths = loaded, paths
        self.repeats = 1
        self._waiting = deque(sorted(loaded.programs, key=lambda pair: count_ops(pair[1])))
        self._beyond_reference: dict[str, str] = {}
        self._store: Store | None = None
        self._before: Counter[tuple[str, str, str]] = Counter()
        self._closed = False
        self._unfinished: list[str] = []

    def start(self, store: Store, seeds: Seeds) -> None:
        self._store = store
        self._before = self._counts()

    def poll(self) -> list[tuple[str, Program]]:
        """One at a time, because `repeats` is that program's."""
        if not self._waiting:
            return []
        origin, program = self._waiting.popleft()
        self.repeats = REPEATS_WHEN_SMALL if count_ops(program) <= SMALL else 1
        padding = (Gate("x", (0,)),) * 2 * bool(program.num_qubits)  # or they would be equal without being simulated
        try:
            compare(program, replace(program, body=(*padding, *program.body)))
        except Undecided as reason:
            self._beyond_reference[origin] = str(reason)
        return [(origin, program)]

    @property
    def exhausted(self) -> bool:
        return not self._waiting

    def close(self) -> None:
        self._closed = True

    def gaps(self, tally: Tally, targets: int, policy: Policy) -> list[str]:
        counted = tally.combined().file
        self._unfinished = [origin for origin, _ in self.loaded.programs if counted[origin].finished < targets]
        gaps = self.unread()
        if self._unfinished:
            some = one_line(", ".join(self._unfinished[:3]), 120) + ", …" * (len(self._unfinished) > 3)
            share = f"{len(self._unfinished):,} of {plural(len(self.loaded.programs), 'program')}"
            gaps.append(f"{share} did not meet every pass ({some}); allow more time, or narrow with --pass")
        for path in self._paths:
            name = printable(str(path))
            prefixes = ("",) if name == "." else (f"{name}:", f"{name}/")
            origins = [origin for origin, _ in self.loaded.programs if origin == name or origin.startswith(prefixes)]
            verdicts = total(counted[origin] for origin in origins)
            if set(origins) - set(self._unfinished) and (reason := shortfall(verdicts, policy)) is not None:
                gaps.append(f"{name} {reason}")
        return gaps

    def unread(self) -> list[str]:
        """What was asked for, and gave no program."""
        loaded = self.loaded
        kinds = {
            "could not be read": loaded.bad,
            "skipped": loaded.skipped,
            "not read in time": loaded.unreached,
            "crashed Qiskit": loaded.crashes,
        }
        return [
            f"{len(remarks):,} {what}, such as {one_line(str(remarks[0]))}"
            for what, remarks in kinds.items()
            if remarks
        ]

    def _counts(self) -> Counter[tuple[str, str, str]]:
        """By axis, compiler and reason."""
        found = Counter[tuple[str, str, str]]()
        for version, counts in Tally.load(self._store).of.items() if self._store else ():
            for axis, reasons in zip(_AXES, (counts.declined, counts.undecided, counts.refused), strict=True):
                found.update({(axis, version.compiler, reason): round(count) for reason, count in reasons.items()})
        return found

    def status(self) -> FeedStatus:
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
            "backends": [{"file": file, "backend": one.describe()} for file, one in loaded.backends.items()],
            **reasons,
            "out_of_time": bool(self._unfinished or loaded.unreached),
            "unfinished": self._unfinished,
        }
        head = f"Your programs: {len(loaded.programs):,} read"
        head += f"; bad files: {len(loaded.bad):,}" if loaded.bad else ""
        return FeedStatus("\n  ".join([head, *map(printable, _details(status) if self._closed else ())]), status)


def _details(status: dict[str, Any]) -> Iterator[str]:
    templates = {
        "backends": "{file}: presets compile for {backend}",
        "declined": "{file}: declined by {target}: {reason}",
        "beyond_reference": "{file}: checked for crashes and invalid output, not for meaning: {reason}",
        "undecided": "undecided on {target} ({checks:,}): {reason}",
    }
    for key, template in templates.items():
        yield from (template.format(**entry) for entry in status[key][:_MOST_LINES])
        if len(status[key]) > _MOST_LINES:
            yield f"and {len(status[key]) - _MOST_LINES:,} more like these; --json lists them all"
