"""The table of bugs that upstream has fixed, and the releases that show them."""

from __future__ import annotations

import csv
from dataclasses import dataclass
from pathlib import Path

from packaging.version import Version


@dataclass(frozen=True)
class Bug:
    """`names` holds the component and whatever calls it, with `_` for a space. `last` precedes the `fix`."""

    compiler: str
    component: str
    names: frozenset[str]
    kind: str
    releases: tuple[str, ...]
    last: str
    fix: str
    link: str


def _load() -> list[Bug]:
    with open(Path(__file__).with_name("fixed_bugs.csv"), encoding="utf-8") as table:
        rows = sorted(csv.DictReader(table), key=lambda row: (row["compiler"], Version(row["fixed_in"])))
    return [
        Bug(
            row["compiler"],
            row["component"],
            frozenset([row["component"], *row["also_blamed_as"].split()]),
            row["kind"],
            tuple(f"{row['compiler']}=={release}" for release in row["releases"].split()),
            f"{row['compiler']}=={row['last_with']}",
            f"{row['compiler']}=={row['fixed_in']}",
            row["link"],
        )
        for row in rows
    ]


BUGS = _load()  # the earliest fix first
RELEASES = sorted({release for bug in BUGS for release in bug.releases})
