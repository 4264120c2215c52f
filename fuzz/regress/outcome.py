"""What a comparison of two versions concludes, as its campaign folder holds it."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any

from qfuzz.oracles.verdict import Kind
from qfuzz.store.database import Store

_KEY = "comparison"


class Metric(StrEnum):
    TWO_QUBIT_GATES = "two-qubit gates"
    DEPTH = "depth"
    ERROR = "estimated error"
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
class Side:
    """What one version made of a circuit: its verdicts, with failures under their kinds, and each metric's mean."""

    verdicts: dict[str, int] = field(default_factory=dict)
    means: dict[str, float] = field(default_factory=dict)

    @property
    def result(self) -> str:
        """The gravest verdict, and how often it was given if not always."""
        checks = sum(self.verdicts.values())
        for word in (*Kind, "error", "refused", "undecided", "sampled"):
            if count := self.verdicts.get(word):
                return str(word) if count == checks else f"{word} in {count:,} of {checks:,}"
        return "right" if checks else "not checked"


@dataclass
class Workload:
    """One of the user's circuits under one subject. `worse` and `better` name the metrics whose change is no noise."""

    file: str
    subject: str
    backend: str
    seeds: int = 0
    old: Side = field(default_factory=Side)
    new: Side = field(default_factory=Side)
    worse: list[str] = field(default_factory=list)
    better: list[str] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        sides = {"old": self.old, "new": self.new}
        return asdict(self) | {name: {"result": side.result, **asdict(side)} for name, side in sides.items()}


@dataclass
class Comparison:
    """`tests` counts the pairs of pass and metric that were compared. `one_sided` names what only one version has."""

    old: str
    new: str
    regressions: list[Regression] = field(default_factory=list)
    tests: int = 0
    one_sided: list[str] = field(default_factory=list)
    workloads: list[Workload] = field(default_factory=list)

    def save(self, store: Store) -> None:
        store.put(_KEY, asdict(self))

    @staticmethod
    def load(store: Store) -> Comparison | None:
        value: dict[str, Any] | None = store.get(_KEY)
        if value is None:
            return None
        value["regressions"] = [Regression(**{**one, "metric": Metric(one["metric"])}) for one in value["regressions"]]
        rows = value.pop("workloads", ())
        workloads = [Workload(**{**one, "old": Side(**one["old"]), "new": Side(**one["new"])}) for one in rows]
        return Comparison(**value, workloads=workloads)
