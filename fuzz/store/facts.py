"""The single facts that a campaign keeps of its runs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from qfuzz.program.errors import UsageError
from qfuzz.store.database import Store
from qfuzz.store.tally import Version
from qfuzz.targets.builds import Build, decode_build, encode_build

T = TypeVar("T")


@dataclass(frozen=True)
class Fact(Generic[T]):
    """A value that JSON can hold. `empty` makes the value of a campaign that has none yet."""

    key: str
    empty: Callable[[], T]

    def load(self, store: Store) -> T:
        return store.get(self.key, self.empty())

    def save(self, store: Store, value: T) -> None:
        store.put(self.key, value)


SEED = Fact[int | None]("seed", lambda: None)
GAPS = Fact[list[str]]("gaps", list)  # what the latest run did not do of what it was asked
REMARKS = Fact[list[str]]("remarks", list)
NOTHING_TO_TEST = Fact("nothing_to_test", bool)
# For each compiler and version, all its subjects, and the passes that are skipped, each with the reason.
SUBJECTS = Fact[dict[str, dict[str, str]]]("subjects", dict)
# The entries of the baseline that a run found fixed, each with the compilers and versions of that run.
FIXED_ENTRIES = Fact[dict[str, Sequence[tuple[str, str]]]]("now_fixed", dict)


def cursors(seed: int | None) -> Fact[dict[str, int]]:
    """The number of the next program in each stream. Each seed has its own programs."""
    return Fact(f"cursors {seed}", dict)


def remember_fixed(store: Store, identities: Iterable[str], tested: Iterable[Version]) -> None:
    FIXED_ENTRIES.save(store, FIXED_ENTRIES.load(store) | dict.fromkeys(identities, tuple(tested)))


def remember_builds(store: Store, builds: Iterable[Build]) -> None:
    store.put("builds", store.get("builds", {}) | {build.key: encode_build(build) for build in builds})


def tested_builds(store: Store) -> dict[str, Build]:
    try:
        return {build.key: build for build in map(decode_build, store.get("builds", {}).values())}
    except (ValueError, AttributeError) as error:
        raise UsageError(f"the campaign in {store.folder} is damaged: {error}") from error


@dataclass(frozen=True)
class FeedStatus:
    """`summary` is for people. The `details` are the feed's own, and reach the JSON report as they are."""

    summary: str
    details: Mapping[str, Any]

    def as_json(self) -> dict[str, Any]:
        return {**self.details, "summary": self.summary}


def remember_feed(store: Store, name: str, status: FeedStatus) -> None:
    store.put("feeds", store.get("feeds", {}) | {name: status.as_json()})


def feed_statuses(store: Store) -> dict[str, FeedStatus]:
    return {name: FeedStatus(stored.pop("summary", ""), stored) for name, stored in store.get("feeds", {}).items()}
