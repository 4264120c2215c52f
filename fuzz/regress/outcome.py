"""What a comparison of two versions concludes, as its campaign folder holds it."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any

from qfuzz.store.database import Store

_KEY = "comparison"


class Metric(StrEnum):
    TWO_QUBIT_GATES = "two-qubit gates"
    DEPTH = "depth"
    TIME = "compile time"

    def spell(self, value: float) -> str:
        return f"{value * 1000:,.2f} ms" if self is Metric.TIME else f"{value:,.4g}"


@dataclass
class Regression:
    """`old` and `new` are means over the pairs, geometric for time. `p` is corrected for the number of comparisons."""

    subject: str
    metric: Metric
    old: float
    new: float
    pairs: int
    worse: int
    better: int
    p: float
    finding: str | None = None  # its worst case

    def describe(self) -> str:
        rise = f" (+{self.new / self.old - 1:.0%})" if self.old else ""
        return (
            f"mean {self.metric} {self.metric.spell(self.old)} → {self.metric.spell(self.new)}{rise}; "
            f"worse on {self.worse:,} and better on {self.better:,} of {self.pairs:,} programs; p = {self.p:.1g}"
        )


@dataclass
class Comparison:
    """`tests` counts the pairs of pass and metric that were compared. `one_sided` names what only one version has."""

    old: str
    new: str
    regressions: list[Regression] = field(default_factory=list)
    tests: int = 0
    one_sided: list[str] = field(default_factory=list)

    def save(self, store: Store) -> None:
        store.put(_KEY, asdict(self))

    @staticmethod
    def load(store: Store) -> Comparison | None:
        value: dict[str, Any] | None = store.get(_KEY)
        if value is None:
            return None
        value["regressions"] = [Regression(**{**one, "metric": Metric(one["metric"])}) for one in value["regressions"]]
        return Comparison(**value)
