"""What the campaign benchmarks share."""

from __future__ import annotations

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from qfuzz.campaign.coordinator import Campaign
from qfuzz.campaign.options import RunOptions
from qfuzz.campaign.summary import Summary, summarise
from qfuzz.store.database import Store

QFUZZ = [sys.executable, "-m", "qfuzz"]


def command(*arguments: object) -> list[str]:
    return [*QFUZZ, *map(str, arguments)]


def totals(*arguments: object) -> Any:
    """What a qfuzz command prints with --json."""
    result = subprocess.run(command(*arguments, "--json"), capture_output=True, text=True, check=False)
    if not result.stdout:
        sys.exit(result.stderr)
    return json.loads(result.stdout)


def run_for(
    folder: Path, target: str, cpu_minutes: float, *, seed: int = 1, baseline: str | None = "none", **options: Any
) -> Summary:
    """The default campaign with one worker, unless the folder holds it already."""
    if not folder.exists():
        budget = 60 * cpu_minutes
        Campaign(
            RunOptions(folder, (target,), cpu_seconds=budget, seed=seed, jobs=1, baseline=baseline, **options)
        ).run()
    with Store(folder) as store:
        return summarise(store)


def describe(summary: Summary) -> str:
    totals = summary.as_json()
    cpu = totals["cpu_seconds"]
    return (
        f"{totals['checks']:,} checks and {len(totals['findings'])} findings in {cpu['total']:.0f} CPU seconds;"
        f" after start-up, {cpu['compilers'] / (cpu['total'] - cpu['start']):.0%} of them inside the compiler"
    )
