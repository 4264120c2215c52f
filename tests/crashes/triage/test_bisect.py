import pytest

from qfuzz.crashes.triage.bisect import Bisection, Range
from qfuzz.crashes.triage.replay import Replayed

RESULTS = {"x": Replayed.STILL_FAILS, ".": Replayed.FIXED, "?": Replayed.COULD_NOT_RUN}


def bisection(history):
    return Bisection([str(index) for index in range(len(history))], lambda release: RESULTS[history[int(release)]])


@pytest.mark.parametrize(
    ("history", "seen", "expected"),
    [
        ("...x...", "3", Range("2", "3", "3", "4")),
        ("xxxxxxx", "3", Range(None, "0", "6", None)),
        ("..?xx??.", "4", Range("1", "3", "4", "7")),
        ("x.xx..xx", "2", Range("1", "2", "3", "4")),
        ("?xx?", "1", Range(None, "1", "2", None)),
        ("xx.xx", "2", None),
    ],
)
def test_the_range_around_a_failing_release(history, seen, expected):
    assert bisection(history).around(seen) == expected


def test_a_long_history_needs_few_releases():
    search = bisection("." * 20 + "x" * 60 + "." * 20)
    assert search.around("40") == Range("19", "20", "79", "80")
    assert len(search.results) <= 24


def test_a_bug_that_came_back_has_two_ranges():
    assert bisection("xx.?.x?x").every_range() == [Range(None, "0", "1", "2"), Range("4", "5", "7", None)]
