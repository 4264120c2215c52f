"""The tables of reported bugs, and the releases that show them."""

from __future__ import annotations

import csv
from dataclasses import dataclass
from pathlib import Path

from packaging.version import Version


@dataclass(frozen=True)
class Bug:
    """`names` holds the component and whatever calls it, with `_` for a space. `last` precedes the `fix`.

    Only a further bug may lack those two, and only it has a pattern for what its `case_shows`.
    """

    compiler: str
    component: str
    names: frozenset[str]
    kind: str
    releases: tuple[str, ...]
    last: str
    fix: str
    link: str
    case_shows: str


def _load(name: str) -> list[Bug]:
    with open(Path(__file__).with_name(name), encoding="utf-8") as table:
        rows = sorted(csv.DictReader(table), key=lambda row: (row["compiler"], Version(row["fixed_in"] or "0")))
    return [
        Bug(
            row["compiler"],
            row["component"],
            frozenset([row["component"].replace(" ", "_"), *row["also_blamed_as"].split()]),
            row["kind"],
            tuple(f"{row['compiler']}=={release}" for release in row["releases"].split()),
            f"{row['compiler']}=={row['last_with']}" if "last_with" in row else "",
            row["fixed_in"] and f"{row['compiler']}=={row['fixed_in']}",
            row["link"],
            row.get("case_shows", ""),
        )
        for row in rows
    ]


BUGS, FURTHER_BUGS = _load("fixed_bugs.csv"), _load("further_bugs.csv")  # the earliest fix first
RELEASES = sorted({release for bug in BUGS for release in bug.releases})
# The fewest that, with those, show every further bug.
FURTHER_RELEASES = ["qiskit==2.2.2", "qiskit==2.3.0", "qiskit==2.6.3", "tket==2.18.5", "cirq==1.7.0"]
