"""Compares the published methods with the default campaign: causes found, false alarms and CPU, over three seeds.

    python benchmarks/methods.py FOLDER [ROW ...] [--cpu-time 1m] [--llm-url URL [--llm-model NAME] [--llm-tokens N]]

Each seed's totals are saved in FOLDER as they come, and are not made again, so rows can be run one by one. The table
has every row that FOLDER holds. `fuzz4all` needs a model, and so runs only if it is named or --llm-url is given.
"""

import argparse
import json
import shutil
import subprocess
import sys
from pathlib import Path

from qfuzz.campaign.methods import METHODS
from qfuzz.transforms.registry import meant_by

ROWS, SEEDS = (*METHODS, "default"), (1, 2, 3)
HEADINGS = (
    *("Row", "Causes found", "In all seeds together", "Only by this row", "Flags dismissed", "False findings"),
    *("Checks", "CPU seconds", "Transformations used", "Replies"),
)


def run(folder: Path, row: str, seed: int, flags: list[str]) -> None:
    saved, out = folder / f"{row}-{seed}.json", folder / f"{row}-{seed}"
    if saved.exists():
        return
    shutil.rmtree(out, ignore_errors=True)  # a run that was cut short
    command = [sys.executable, "-m", "qfuzz", "run", "--settings", "none", "--jobs", "1", "--json", "--out", str(out)]
    command += ["--seed", str(seed), *flags, *["--method", row] * (row in METHODS)]
    ended = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if ended.returncode == 2:
        sys.exit(f"{row} with seed {seed} did not run")
    saved.write_text(ended.stdout)


def causes(totals: dict) -> set[str]:
    return {
        one["cause"] for one in totals["findings"] if one["status"] in ("new", "known") and one["kind"] != "quality"
    }


def false_findings(totals: dict) -> int:
    """The failures that triage took up, and that their scripts did not confirm."""
    return sum(one["hits"] for one in totals["errors"] if "its script does not confirm" in one["message"])


def used(row: str, totals: dict) -> str:
    names = [each.name for word in METHODS[row].transforms for each in meant_by(word)] if row in METHODS else []
    rows = totals["yield"]["transforms"]
    return f"{sum(bool(rows.get(name, {}).get('checks')) for name in names)}/{len(names)}" if names else ""


def table(results: dict[str, list[dict]]) -> str:
    found = {row: set().union(*map(causes, runs)) for row, runs in results.items()}
    lines = [HEADINGS, ["---"] * len(HEADINGS)]
    for row, runs in results.items():
        others = set().union(*(theirs for other, theirs in found.items() if other != row))
        lines.append(
            [
                f"`{row}`" if row in METHODS else row,
                ", ".join(str(len(causes(totals))) for totals in runs),
                len(found[row]),
                len(found[row] - others),
                sum(oracle["false_alarms"] for totals in runs for oracle in totals["yield"]["oracles"].values()),
                sum(map(false_findings, runs)),
                f"{sum(totals['checks'] for totals in runs):,}",
                round(sum(totals["cpu_seconds"]["total"] for totals in runs)),
                ", ".join(filter(None, (used(row, totals) for totals in runs))),
                sum(totals.get("llm", {}).get("replies", 0) for totals in runs) or "",
            ]
        )
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(ROWS))
    parser.add_argument("--cpu-time", default="1m", help="for each seed; a model's own time is not counted")
    for flag in ("--llm-url", "--llm-model", "--llm-tokens", "--llm-requests"):
        parser.add_argument(flag)
    options = parser.parse_args()
    if unknown := set(options.rows) - set(ROWS):
        parser.error(f"no row is named {', '.join(sorted(unknown))}")
    model = [f"--{key.replace('_', '-')}={value}" for key, value in vars(options).items() if "llm" in key and value]
    options.folder.mkdir(parents=True, exist_ok=True)
    for row in options.rows or [row for row in ROWS if row != "fuzz4all" or options.llm_url]:
        for seed in SEEDS:
            run(options.folder, row, seed, ["--cpu-time", options.cpu_time, *model * (row == "fuzz4all")])
    saved = {
        row: [json.loads(path.read_text()) for path in sorted(options.folder.glob(f"{row}-*.json"))] for row in ROWS
    }
    releases = {
        f"{one['name']} {one['version']}" for runs in saved.values() for each in runs for one in each["targets"]
    }
    print(table({row: runs for row, runs in saved.items() if runs}), ", ".join(sorted(releases)), sep="\n\n")


if __name__ == "__main__":
    main()
