import math

import numpy as np
import pytest
from scipy import stats

from qfuzz.oracles import statistics
from qfuzz.oracles.statistics import ErrorBudget, Tally, confirm, evidence, screen
from qfuzz.targets.simulators.base import shots_for

UNIFORM = np.full(16, 1 / 16)


def exact(chances):
    return Tally(dict(enumerate(chances)))


def sampled(rng, chances, shots):
    return Tally.of({outcome: int(count) for outcome, count in enumerate(rng.multinomial(shots, chances)) if count})


def test_distances():
    first, second = Tally.of({0: 30, 1: 10}), Tally({1: 0.25, 2: 0.75})
    assert statistics.total_variation(first, second) == pytest.approx(0.75)
    assert statistics.hellinger(first, second) == pytest.approx(0.75**0.5)


def test_p_values_agree_with_scipy():
    first, second = [300, 250, 200, 250], [200, 180, 220, 200]
    one, two = (Tally.of(dict(enumerate(counts))) for counts in (first, second))
    table = stats.chi2_contingency([first, second], lambda_="log-likelihood")
    assert statistics.g_test(one, two).p_value == pytest.approx(table.pvalue)
    fit = stats.power_divergence(first, lambda_="log-likelihood")
    assert statistics.g_test(one, exact([0.25] * 4)).p_value == pytest.approx(fit.pvalue)
    gap = stats.ks_2samp(np.repeat(range(4), first), np.repeat(range(4), second)).statistic
    assert statistics.kolmogorov_smirnov(one, two).p_value == pytest.approx(
        stats.kstwobign.sf(gap * math.sqrt(1000 * 800 / 1800))
    )


def test_the_g_test_sees_what_the_order_of_outcomes_hides_from_ks():
    alternating = sampled(np.random.default_rng(0), UNIFORM * np.tile([1.3, 0.7], 8), 1500)
    assert [found.test for found in screen(alternating, exact(UNIFORM))] == ["G"]


def test_an_impossible_outcome_is_its_own_event():
    observed = Tally.of({0: 980, 5: 20})
    for expected in (exact([1.0]), Tally.of({0: 1000})):
        found = statistics.impossible_outcomes(observed, expected)
        assert (found.event, found.p_value < 1e-5) == ({5}, True)
    assert statistics.impossible_outcomes(observed, exact([0.99, 0, 0, 0, 0, 0.01])).p_value == 1


@pytest.mark.parametrize(("shots", "chance"), [(1, 0.001), (8, 0.5), (30, 0.02), (60, 0.9)])
def test_the_bound_holds_exactly_for_small_samples_and_far_tails(shots, chance):
    event, tolerance, hits = frozenset({1}), 1e-3, range(shots + 1)
    samples = [Tally.of({1: count, 0: shots - count}) for count in hits]
    high, low = stats.binom.pmf(hits, shots, chance + tolerance), stats.binom.pmf(hits, shots, chance)
    alone = np.array([evidence(event, one, exact([1 - chance, chance]), tolerance) for one in samples])
    paired = np.array([[evidence(event, one, two, tolerance) for two in samples] for one in samples])
    assert alone.max() > 5
    for level in (1, 3, 5, 20, 60):
        assert high[alone > level].sum() <= math.exp(-level)
        assert np.outer(high, low)[paired > level].sum() <= 2 * math.exp(-level)


def test_the_budget_is_never_used_up():
    budget = ErrorBudget(0.01)
    assert 0.00999 < sum(2 * math.exp(-budget.spend()) for _ in range(100_000)) < 0.01


@pytest.mark.parametrize("paired", [False, True])
def test_only_fresh_samples_raise_an_alarm(paired):
    rng, skewed = np.random.default_rng(1), UNIFORM * np.repeat([1.3, 0.7], 8)

    def draws(chances):
        return lambda shots: (sampled(rng, chances, shots), sampled(rng, UNIFORM, shots) if paired else exact(UNIFORM))

    first = draws(skewed)(2000)
    assert confirm(screen(*first), first, draws(UNIFORM), 1e-3) is None
    alarm = confirm(screen(*first), first, draws(skewed), 1e-3)
    assert statistics.total_variation(alarm.observed, alarm.expected) == pytest.approx(0.15, abs=0.03)


@pytest.mark.parametrize("outcomes", [2, 16, 256])
def test_the_shots_suffice_for_their_effect(outcomes):
    rng, even = np.random.default_rng(2), np.full(outcomes, 1 / outcomes)
    skewed, shots = even * np.tile([1.2, 0.8], outcomes // 2), shots_for(0.1, outcomes)
    assert sum(bool(screen(sampled(rng, skewed, shots), exact(even))) for _ in range(100)) > 80
