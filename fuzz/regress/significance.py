"""Decides which passes got worse: an exact sign test on paired measurements, Holm's correction, and a least effect.

Each program gives a pass at most one pair, so the pairs are independent. Between equal versions a pair is as likely
to lean one way as the other, whatever the distribution of sizes and times.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping

from qfuzz.regress.outcome import Metric, Regression
from qfuzz.store.tally import Counts

FALSE_ALARM_RATE = 0.001  # for all passes and metrics of a comparison together
LEAST_RATIO = {Metric.TWO_QUBIT_GATES: 1.02, Metric.DEPTH: 1.02, Metric.TIME: 1.25}
LEAST_SECONDS = 2e-4  # a smaller difference is the clock's and the cache's
_AXIS = "quality"


def is_worse(metric: Metric, old: float, new: float) -> bool:
    return new > old * LEAST_RATIO[metric] + LEAST_SECONDS if metric is Metric.TIME else new > old


def count_pair(counts: Counts, subject: str, metric: Metric, old: float, new: float) -> None:
    name = f"{subject}|{metric}"
    counts[_AXIS, name, "pairs"] += 1
    counts[_AXIS, name, "worse"] += is_worse(metric, old, new)
    counts[_AXIS, name, "better"] += is_worse(metric, new, old)
    for side, value in (("old", old), ("new", new)):
        # Logarithms, so that one slow call cannot make the effect.
        counts[_AXIS, name, side] += math.log(max(value, 1e-6)) if metric is Metric.TIME else value


def sign_test(worse: int, better: int) -> float:
    """The chance of so many heads or more from a fair coin."""
    from scipy.special import bdtrc

    return float(bdtrc(worse - 1, worse + better, 0.5)) if worse else 1.0


def find_regressions(counts: Mapping[tuple[str, str, str], float]) -> tuple[list[Regression], int]:
    """The significant ones, the surest first, and the number of comparisons made."""
    sums: defaultdict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
    for (axis, name, key), value in counts.items():
        if axis == _AXIS:
            sums[name][key] = value
    tested = sorted((_as_tested(name, values) for name, values in sums.items()), key=lambda one: (one.p, one.subject))
    corrected = 0.0
    for rank, one in enumerate(tested):
        one.p = corrected = min(1.0, max(corrected, (len(tested) - rank) * one.p))
    found = [one for one in tested if one.p <= FALSE_ALARM_RATE and one.new >= one.old * LEAST_RATIO[one.metric]]
    return found, len(tested)


def _as_tested(name: str, sums: Mapping[str, float]) -> Regression:
    subject, _, metric = name.rpartition("|")
    pairs, worse, better = (round(sums[key]) for key in ("pairs", "worse", "better"))
    old, new = sums["old"] / pairs, sums["new"] / pairs
    if metric == Metric.TIME:
        old, new = math.exp(old), math.exp(new)
    return Regression(subject, Metric(metric), old, new, pairs, worse, better, sign_test(worse, better))
