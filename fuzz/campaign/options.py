"""What one run of a campaign is asked to do."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from pathlib import Path

from qfuzz.program.errors import UsageError
from qfuzz.program.form import NO_DATA, Data

DEFAULT_FOLDER = Path("qfuzz-out")
DEFAULT_TIMEOUT = 30.0
_UNIT_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400}
_AMOUNT = r"(\d+\.?\d*|\.\d+) *(ms|s|m|h|d) *"


@dataclass(frozen=True)
class RunOptions:
    """Without `seconds`, `cpu_seconds` and `programs`, a run goes on until it is interrupted."""

    out: Path = DEFAULT_FOLDER
    targets: tuple[str, ...] = ()
    passes: tuple[str, ...] = ()
    generators: tuple[str, ...] = ()
    seconds: float | None = None
    programs: int | None = None
    seed: int | None = None
    jobs: int | None = None
    timeout: float | None = None  # CPU seconds after which a compilation is a hang; see `TriageQueue` for the default
    baseline: str | None = None
    deterministic: bool = False
    guided: bool = True
    allow: tuple[str, ...] = ()
    fail_on: tuple[str, ...] = ()
    references: tuple[str, ...] = ()  # targets whose failures are old, or "none"; by default the baseline's builds
    changed: Path | None = None  # a unified diff to aim at
    cluster: str | None = None
    target_options: Data = NO_DATA  # about the user's own compiler or passes
    cpu_seconds: float | None = None  # of all processes together; for benchmarks on a machine that has other work
    method: str | None = None
    transforms: tuple[str, ...] = ()
    oracles: tuple[str, ...] = ()

    @property
    def is_guided(self) -> bool:
        return self.guided and not self.deterministic


def parse_duration(text: str, flag: str) -> float:
    """`90`, `30s`, `10m`, `1h30m` or `2d`, in seconds."""
    spelled = text.strip().lower()
    spelled += "s" if re.fullmatch(r"[\d.]+", spelled) else ""
    parts = re.findall(_AMOUNT, spelled) if re.fullmatch(f"(?:{_AMOUNT})+", spelled) else []
    seconds = sum(float(amount) * _UNIT_SECONDS[unit] for amount, unit in parts)
    if not seconds > 0:
        raise UsageError(f"{flag} {text!r} is not a duration; write one such as 30s, 10m or 1h30m")
    return seconds


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
