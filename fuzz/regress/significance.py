"""Decides which passes got worse: an exact sign test on paired measurements, Holm's correction, and a least effect.

Each program gives a pass at most one pair, so the pairs are independent. Between equal versions a pair is as likely
to lean one way as the other, whatever the distribution of sizes and times.
"""

from __future__ import annotations

import math

from qfuzz.regress.outcome import Metric, Regression
from qfuzz.store.tally import Counts, Row

FALSE_ALARM_RATE = 0.001  # for all passes and metrics of a comparison together
LEAST_RATIO = {Metric.TWO_QUBIT_GATES: 1.02, Metric.DEPTH: 1.02, Metric.ERROR: 1.02, Metric.TIME: 1.25}
LEAST_SECONDS = 2e-4  # a smaller difference is the clock's and the cache's


def is_worse(metric: Metric, old: float, new: float) -> bool:
    return new > old * LEAST_RATIO[metric] + LEAST_SECONDS if metric is Metric.TIME else new > old


def count_pair(counts: Counts, subject: str, metric: Metric, old: float, new: float) -> None:
    row = counts.quality[f"{subject}|{metric}"]
    row.pairs += 1
    row.worse += is_worse(metric, old, new)
    row.better += is_worse(metric, new, old)
    if metric is Metric.TIME:  # logarithms, so that one slow call cannot make the effect
        old, new = math.log(max(old, 1e-6)), math.log(max(new, 1e-6))
    row.old += old
    row.new += new


def sign_test(worse: int, better: int) -> float:
    """The chance of so many heads or more from a fair coin."""
    from scipy.special import bdtrc

    return float(bdtrc(worse - 1, worse + better, 0.5)) if worse else 1.0


def find_regressions(counts: Counts) -> tuple[list[Regression], int]:
    """The significant ones, the surest first, and the number of comparisons made."""
    tested = sorted((as_tested(*item) for item in counts.quality.items()), key=lambda one: (one.p, one.subject))
    corrected = 0.0
    for rank, one in enumerate(tested):
        one.p = corrected = min(1.0, max(corrected, (len(tested) - rank) * one.p))
    found = [one for one in tested if one.p <= FALSE_ALARM_RATE and one.new >= one.old * LEAST_RATIO[one.metric]]
    return found, len(tested)


def as_tested(name: str, row: Row) -> Regression:
    subject, _, metric = name.rpartition("|")
    pairs, worse, better = round(row.pairs), round(row.worse), round(row.better)
    old, new = row.old / pairs, row.new / pairs
    if metric == Metric.TIME:
        old, new = math.exp(old), math.exp(new)
    return Regression(subject, Metric(metric), old, new, pairs, worse, better, sign_test(worse, better))
