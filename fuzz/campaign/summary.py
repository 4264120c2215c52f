"""A campaign's totals, as every view of it reads them."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from qfuzz.campaign.yields import Yield, yields_of
from qfuzz.oracles.allowance import gates_run
from qfuzz.oracles.reconsider import NOT_OFFERED_AGAIN
from qfuzz.oracles.verdict import Kind
from qfuzz.store import facts
from qfuzz.store.database import Store
from qfuzz.store.errors import InternalErrorRecord, load_errors
from qfuzz.store.facts import FeedStatus
from qfuzz.store.policy import CLEAN, FAILED, INCONCLUSIVE, Policy
from qfuzz.store.records import Record, load_records
from qfuzz.store.tally import NO_TARGET, Tally
from qfuzz.targets.own.promise import tolerance_for

_APPROXIMATES = "if your code is meant to approximate, state that with --contract tolerance="


@dataclass(frozen=True)
class Summary:
    """`errors` holds qfuzz's own faults. `now_fixed` holds ids of findings.

    `left_undone` says what the latest run did not do of what it was asked.
    """

    folder: Path
    seed: int | None
    tally: Tally
    records: list[Record]
    errors: list[InternalErrorRecord]
    feeds: dict[str, FeedStatus]
    this_run: Tally = field(default_factory=Tally)
    now_fixed: tuple[str, ...] = ()
    policy: Policy = field(default_factory=Policy)
    left_undone: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()
    had_nothing_to_test: bool = False  # as with a diff that changes no code

    @property
    def failing(self) -> list[Record]:
        return [record for record in self.records if record.fails_job(self.policy)]

    @property
    def notes(self) -> list[str]:
        """What a reader should know of how far the run reached, though it does not fail the job."""
        dropped = {
            f"{version.compiler}: {reason}"
            for version, counts in self.tally.of.items()
            for reason in counts.refused
            if NOT_OFFERED_AGAIN in reason
        }
        users = (one.finding for one in self.failing if one.request.is_users_code)
        slight = (one for one in users if one.kind is Kind.PRECISION)
        errors = [(one.judgement.distance or 0) / gates_run(one.case.program) for one in slight]
        own = [f"{_APPROXIMATES}{tolerance_for(max(errors))}"] if any(errors) else []
        return [*self.remarks, *sorted(dropped), *own]

    @property
    def gaps(self) -> list[str]:
        """Why the campaign is inconclusive, if it is."""
        suspects = [one.finding for one in self.records if one.is_suspected_hang and not one.is_excused(self.policy)]
        hangs = [
            f"a suspected hang in {one.component} is not settled; allow more time, or run `qfuzz reduce {one.id}`"
            for one in suspects
        ]
        verdicts = self.this_run.verdicts()
        is_idle = not (verdicts["pass"] or verdicts["sampled"] or verdicts["fail"] or hangs or self.left_undone)
        is_idle &= not self.had_nothing_to_test
        return [*self.left_undone, *hangs, *["nothing was checked"] * is_idle]

    @property
    def exit_status(self) -> int:
        if self.failing:
            return FAILED
        return INCONCLUSIVE if self.gaps and not self.policy.excuses("inconclusive") else CLEAN

    @property
    def yields(self) -> dict[str, dict[str, Yield]]:
        return yields_of(self.tally, self.records)

    def as_json(self) -> dict[str, Any]:
        tally, verdicts = self.tally, self.tally.verdicts()
        targets = {version: tally.verdicts(version) for version in tally.versions}
        purposes = {name: round(value, 2) for name, value in tally.of[NO_TARGET].cpu.items()}
        return {
            "exit_status": self.exit_status,
            "inconclusive": self.gaps,
            "remarks": self.notes,
            "seed": self.seed,
            "programs": tally.programs,
            "checks": sum(verdicts.values()),
            "verdicts": verdicts,
            "targets": [
                {"name": name, "version": version, "checks": sum(counts.values()), "verdicts": counts}
                for (name, version), counts in targets.items()
            ],
            "cpu_seconds": {
                "compilers": round(tally.compiler_seconds, 2),
                "total": round(tally.cpu_seconds, 2),
                "start": round(purposes.get("start", 0) + purposes.get("describe", 0) + purposes.get("trace", 0), 2),
                "triage": round(purposes.get("triage", 0) + purposes.get("recheck", 0), 2),
                "coordinator": purposes.get("coordinator", 0.0),
            },
            "findings": [record.as_json() for record in self.records],
            "yield": {
                f"{kind}s": {name: asdict(row) for name, row in rows.items()} for kind, rows in self.yields.items()
            },
            "now_fixed": list(self.now_fixed),
            "errors": [{"hits": one.hits, "target": one.target, "message": one.message} for one in self.errors],
            **{name: status.as_json() for name, status in self.feeds.items()},
        }


def summarise(store: Store, *, meetings: bool = False) -> Summary:
    tally = Tally.load(store, meetings=meetings)
    totals = facts.SEED.load(store), tally, load_records(store), load_errors(store), facts.feed_statuses(store), tally
    return Summary(
        store.folder,
        *totals,
        policy=Policy.load(store),
        left_undone=tuple(facts.GAPS.load(store)),
        remarks=tuple(facts.REMARKS.load(store)),
        had_nothing_to_test=facts.NOTHING_TO_TEST.load(store),
    )
