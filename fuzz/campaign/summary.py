"""A campaign's totals, as every view of it reads them."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from qfuzz.campaign.records import Record, load_records
from qfuzz.campaign.store import Store
from qfuzz.campaign.tally import NO_TARGET, Tally, Version
from qfuzz.oracles.verdict import Verdict


def verdicts_in(tally: Tally, version: Version | None = None) -> dict[str, int]:
    return {verdict.value: round(tally.total("subject", verdict.value, version)) for verdict in Verdict}


def versions_in(tally: Tally) -> list[Version]:
    return sorted(version for version in tally.of if version != NO_TARGET)


@dataclass(frozen=True)
class Summary:
    """`errors` holds qfuzz's own faults, each as its hits, target and message. `now_fixed` holds ids of findings."""

    folder: Path
    seed: int | None
    tally: Tally
    records: list[Record]
    errors: list[tuple[int, str, str]]
    feeds: dict[str, dict[str, Any]]
    this_run: Tally = field(default_factory=Tally)
    now_fixed: tuple[str, ...] = ()

    @property
    def checked_anything(self) -> bool:
        verdicts = verdicts_in(self.this_run)
        return verdicts["pass"] + verdicts["fail"] > 0

    def exit_status(self, fail_on: tuple[str, ...] = ()) -> int:
        return int(any(record.fails_job(fail_on) for record in self.records)) if self.checked_anything else 2

    def as_json(self) -> dict[str, Any]:
        tally, verdicts = self.tally, verdicts_in(self.tally)
        targets = {version: verdicts_in(tally, version) for version in versions_in(tally)}
        purposes = {name: round(value, 2) for (axis, name, _), value in tally.of[NO_TARGET].items() if axis == "cpu"}
        return {
            "seed": self.seed,
            "programs": round(tally.total("generator", "programs")),
            "checks": sum(verdicts.values()),
            "verdicts": verdicts,
            "targets": [
                {"name": name, "version": version, "checks": sum(counts.values()), "verdicts": counts}
                for (name, version), counts in targets.items()
            ],
            "cpu_seconds": {
                "compilers": round(tally.total("compilers", "seconds"), 2),
                "total": round(tally.total("cpu", "seconds"), 2),
                "start": round(purposes.get("start", 0) + purposes.get("describe", 0), 2),
                "triage": round(purposes.get("triage", 0) + purposes.get("recheck", 0), 2),
                "coordinator": purposes.get("coordinator", 0.0),
            },
            "findings": [record.as_json() for record in self.records],
            "now_fixed": list(self.now_fixed),
            "errors": [{"hits": hits, "target": target, "message": message} for hits, target, message in self.errors],
            **self.feeds,
        }


def summarise(store: Store, *, meetings: bool = False) -> Summary:
    errors = [
        (row[0], row[1], row[2]) for row in store.execute("SELECT hits, compiler, message FROM errors ORDER BY 1 DESC")
    ]
    tally = Tally.load(store, meetings=meetings)
    return Summary(store.folder, store.get("seed"), tally, load_records(store), errors, store.get("feeds", {}))
