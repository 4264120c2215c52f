"""Which failures fail a job. Exit status 0 claims that the work was done, and that every failure met is accepted."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from qfuzz.oracles.verdict import Kind
from qfuzz.program.errors import unknown_name
from qfuzz.store.database import Store

CLEAN, FAILED, BAD_USAGE, INCONCLUSIVE = range(4)
_STATUSES = ("flaky", "untriaged")
_ALLOWABLE = (*Kind, *_STATUSES, "unsorted", "sampled", "inconclusive")


@dataclass(frozen=True)
class Policy:
    """`allow` holds the kinds and statuses that do not fail the job. Only `quality` needs `fail_on` to fail it."""

    allow: frozenset[str] = frozenset()
    fail_on: frozenset[str] = frozenset()

    @staticmethod
    def parse(allow: Iterable[str] | None, fail_on: Iterable[str] | None) -> Policy:
        """From the flags' values, each of which may hold several names with commas between."""
        return Policy(_names(allow, "--allow", _ALLOWABLE), _names(fail_on, "--fail-on", (*Kind, *_STATUSES)))

    def excuses(self, *labels: str) -> bool:
        """Whether a failure with this kind and these statuses is let through."""
        return bool(({Kind.QUALITY, *self.allow} - self.fail_on).intersection(labels))

    def overridden_by(self, other: Policy) -> Policy:
        return Policy(self.allow | other.allow, self.fail_on - other.allow | other.fail_on)

    def save(self, store: Store) -> None:
        store.put("policy", {"allow": sorted(self.allow), "fail_on": sorted(self.fail_on)})

    @staticmethod
    def load(store: Store) -> Policy:
        """That of the latest run, so that a report is as red as the job was."""
        stored = store.get("policy", {})
        return Policy(frozenset(stored.get("allow", ())), frozenset(stored.get("fail_on", ())))


def _names(values: Iterable[str] | None, flag: str, known: tuple[str, ...]) -> frozenset[str]:
    names = [name.strip() for value in values or () for name in value.split(",")]
    for name in names:
        if name not in known:
            raise unknown_name(f"{flag} value", name, known, f"use {', '.join(known)}")
    return frozenset(names)
