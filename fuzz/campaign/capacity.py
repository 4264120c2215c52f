"""How many jobs this machine, or the container on it, has room for."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Iterator
from pathlib import Path

JOB_BYTES = 500_000_000
PEAK_BYTES = 900_000_000  # jobs seldom peak together, so there is room for one at its peak
_ROOT = Path("/")
# The files with a control group's limit and use, and the statistic of the page cache that it can give back.
_MEMORY_FILES = (
    ("memory.max", "memory.current", "inactive_file"),
    ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
)


def default_jobs(root: Path = _ROOT) -> int:
    """One for each usable core, as far as the memory at hand goes, and at least one."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    by_quota = (math.ceil(quota) for quota in _cpu_quotas(root))
    by_memory = (1 + (free - PEAK_BYTES) // JOB_BYTES for free in _free_memory(root))
    return max(1, min([cores, *by_quota, *by_memory]))


def _read(path: Path) -> str:
    try:
        return path.read_text().strip()
    except OSError:
        return ""


def _groups(root: Path, controller: str) -> Iterator[Path]:
    """This process's control group and those above it, each of which may set a limit.

    A container often has its own group mounted as the top one, and then the longer paths do not exist.
    """
    for line in _read(root / "proc/self/cgroup").splitlines():
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            mount, group = root / "sys/fs/cgroup" / (controllers and controller), Path(path.lstrip("/"))
            yield from (mount / each for each in (group, *group.parents))


def _cpu_quotas(root: Path) -> Iterator[float]:
    """In cores. `max` and -1 stand for no quota."""
    for group in _groups(root, "cpu"):
        text = _read(group / "cpu.max") or f"{_read(group / 'cpu.cfs_quota_us')} {_read(group / 'cpu.cfs_period_us')}"
        if found := re.fullmatch(r"(\d+) (\d+)", text):
            yield int(found[1]) / int(found[2])


def _free_memory(root: Path) -> Iterator[int]:
    """The bytes left under each limit."""
    if found := re.search(r"^MemAvailable: +(\d+) kB", _read(root / "proc/meminfo"), re.MULTILINE):
        yield int(found[1]) * 1024
    else:
        yield os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    for group in _groups(root, "memory"):
        for limit_file, use_file, cache_name in _MEMORY_FILES:
            if (limit := _read(group / limit_file)).isdigit():
                cache = re.search(rf"^{cache_name} (\d+)", _read(group / "memory.stat"), re.MULTILINE)
                yield int(limit) - int(_read(group / use_file) or 0) + (int(cache[1]) if cache else 0)
