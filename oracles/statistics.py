"""Tests on counts of outcomes, and the budget that keeps false alarms rare however many are run.

A screen only nominates an event: a set of outcomes that seems too frequent. Its p-values may be approximate. The alarm
comes from counting that event in fresh samples, under a bound that holds at every sample size.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import scipy

FALSE_ALARMS = 1e-3  # the chance of any at all, in a campaign of any length
MOST_PROCESSES = 2**64  # each gets an equal part of that chance
SCREEN_LEVEL = 1e-3
NEGLIGIBLE = 1e-9  # a probability
MOST_SHOTS = 200_000


@dataclass(frozen=True)
class Tally:
    """The weight of each outcome: counts from `shots` shots, or exact probabilities where that is None."""

    weights: Mapping[int, float]
    shots: int | None = None

    @staticmethod
    def of(counts: Mapping[int, int]) -> Tally:
        return Tally(counts, sum(counts.values()))

    def share(self, event: frozenset[int]) -> float:
        return min(1.0, sum(self.weights.get(outcome, 0) for outcome in event) / (self.shots or 1))


@dataclass(frozen=True)
class Suspicion:
    """A test's p-value, with the outcomes that it finds too frequent in the observed sample."""

    test: str
    p_value: float
    event: frozenset[int]


def _aligned(observed: Tally, expected: Tally) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    outcomes = sorted({*observed.weights, *expected.weights})
    first, second = (
        np.array([tally.weights.get(outcome, 0) for outcome in outcomes]) / (tally.shots or 1)
        for tally in (observed, expected)
    )
    return np.array(outcomes, dtype=object), first, second


def _effective_shots(observed: Tally, expected: Tally) -> float:
    return 1 / sum(1 / tally.shots for tally in (observed, expected) if tally.shots)


def total_variation(observed: Tally, expected: Tally) -> float:
    _, first, second = _aligned(observed, expected)
    return float(abs(first - second).sum() / 2)


def hellinger(observed: Tally, expected: Tally) -> float:
    _, first, second = _aligned(observed, expected)
    return float(np.linalg.norm(np.sqrt(first) - np.sqrt(second)) / math.sqrt(2))


def ks_distance(observed: Tally, expected: Tally) -> float:
    _, first, second = _aligned(observed, expected)
    return float(abs(np.cumsum(first - second)).max())


def kolmogorov_smirnov(observed: Tally, expected: Tally) -> Suspicion:
    """Outcomes are ordered as integers. Ties make the p-value conservative."""
    outcomes, first, second = _aligned(observed, expected)
    gaps = np.cumsum(first - second)
    cut = int(abs(gaps).argmax())
    p_value = scipy.special.kolmogorov(math.sqrt(_effective_shots(observed, expected)) * abs(gaps[cut]))
    return Suspicion("KS", float(p_value), frozenset(outcomes[: cut + 1] if gaps[cut] > 0 else outcomes[cut + 1 :]))


def g_test(observed: Tally, expected: Tally) -> Suspicion:
    """Outcomes that are expected fewer than five times are pooled."""
    outcomes, first, second = _aligned(observed, expected)
    shots, other_shots = observed.shots or 0, expected.shots or 0
    null = (shots * first + other_shots * second) / (shots + other_shots) if other_shots else second
    common = null * shots >= 5
    cells = [np.append(shares[common], shares[~common].sum()) for shares in (first, second, null)]
    floor = np.maximum(cells[2], NEGLIGIBLE)
    statistic = (
        2
        * (
            shots * scipy.special.rel_entr(cells[0], floor) + other_shots * scipy.special.rel_entr(cells[1], floor)
        ).sum()
    )
    p_value = scipy.special.chdtrc(max(1, np.count_nonzero(cells[2]) - 1), max(0.0, statistic))
    return Suspicion("G", float(p_value), frozenset(outcomes[first > second]))


def impossible_outcomes(observed: Tally, expected: Tally) -> Suspicion:
    """Outcomes of probability zero or, against a sample, the most frequent outcome that it lacks."""
    outcomes, first, second = _aligned(observed, expected)
    strays = np.where(second < NEGLIGIBLE, first, 0)
    if not expected.shots:
        return Suspicion("impossible outcome", float(not strays.any()), frozenset(outcomes[strays > 0]))
    shots = observed.shots or 0
    p_value = min(1.0, len(outcomes) * (shots / (shots + expected.shots)) ** (strays.max() * shots))
    return Suspicion("impossible outcome", float(p_value), frozenset([outcomes[strays.argmax()]]))


TESTS = (impossible_outcomes, g_test, kolmogorov_smirnov)


def _divergence(share: float, chance: float) -> float:
    return float(scipy.special.rel_entr(share, chance) + scipy.special.rel_entr(1 - share, 1 - chance))


def evidence(event: frozenset[int], observed: Tally, expected: Tally, tolerance: float) -> float:
    """If the event is at most `tolerance` likelier on the observed side, this exceeds x with a chance below 2e^-x.

    That is Chernoff's bound, once for each sample: one of them must have strayed past its side of any gap that wide.
    """
    high, low = observed.share(event), expected.share(event)
    if high - low <= tolerance:
        return 0.0
    if not expected.shots:
        return (observed.shots or 0) * _divergence(high, low + tolerance)
    middle = (high + low) / 2
    return min(
        (observed.shots or 0) * _divergence(high, middle + tolerance / 2),
        expected.shots * _divergence(low, middle - tolerance / 2),
    )


class ErrorBudget:
    """One process's part of `FALSE_ALARMS`. Its j-th confirmation spends 1 / (j (j + 1)) of it; those add up to 1."""

    def __init__(self, total: float = FALSE_ALARMS / MOST_PROCESSES) -> None:
        self._total, self._numbers = total, itertools.count(1)

    def spend(self) -> float:
        """The evidence that the next confirmation needs."""
        number = next(self._numbers)
        return math.log(2 * number * (number + 1) / self._total)


_OWN_BUDGET = ErrorBudget()


@dataclass(frozen=True)
class Alarm:
    """The tests that raised the suspicion, and the fresh samples that confirmed it."""

    tests: tuple[str, ...]
    observed: Tally
    expected: Tally


Resample: TypeAlias = Callable[[int], tuple[Tally, Tally]]


def screen(observed: Tally, expected: Tally) -> list[Suspicion]:
    return [found for test in TESTS if (found := test(observed, expected)).p_value < SCREEN_LEVEL]


def confirm(
    suspicions: list[Suspicion],
    first: tuple[Tally, Tally],
    resample: Resample,
    tolerance: float,
    most_shots: int = MOST_SHOTS,
    budget: ErrorBudget = _OWN_BUDGET,
) -> Alarm | None:
    """`first` holds the screened samples, and `resample` draws fresh ones with a given number of shots."""
    strength, event = max(
        ((evidence(one.event, *first, tolerance), one.event) for one in suspicions),
        key=lambda pair: pair[0],
        default=(0.0, frozenset()),
    )
    if not strength:
        return None
    needed, shots = budget.spend(), first[0].shots or 0
    # Four times the shots that the effect seems to need, as the screen flatters the event that it chose.
    fresh = resample(min(most_shots, max(shots, math.ceil(4 * shots * needed / strength))))
    if evidence(event, *fresh, tolerance) <= needed:
        return None
    return Alarm(tuple(one.test for one in suspicions), *fresh)
