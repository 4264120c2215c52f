"""Finds the releases that introduced and fixed a bug. Those that cannot be tested are skipped."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from qfuzz.crashes.triage.replay import Replayed


@dataclass(frozen=True)
class Range:
    """Releases that show the bug, between the nearest ones that do not; None where there is no such release."""

    last_good: str | None
    first: str
    last: str
    fixed: str | None


class Bisection:
    """`releases` are in order, and `test` is asked about each at most once."""

    def __init__(self, releases: Sequence[str], test: Callable[[str], Replayed]) -> None:
        self.releases, self._test = list(releases), test
        self.results: dict[str, Replayed] = {}

    def result(self, release: str) -> Replayed:
        if release not in self.results:
            self.results[release] = self._test(release)
        return self.results[release]

    def around(self, failing: str) -> Range | None:
        """The range that holds this release, or None if it does not fail after all."""
        if self.result(failing) is not Replayed.STILL_FAILS:
            return None
        index = self.releases.index(failing)
        first, last_good = self._edge(self.releases[index::-1])
        last, fixed = self._edge(self.releases[index:])
        return Range(last_good, first, last, fixed)

    def _edge(self, outward: list[str]) -> tuple[str, str | None]:
        """The last failing and first good release, going out from `outward[0]`.

        Strides double before they halve, which favours the nearest edge; only `every_range` is sure to see each gap.
        """
        bad, good, stride = 0, len(outward), 1
        while good - bad > 1:
            probe = min(bad + stride, good - 1) if good == len(outward) else (bad + good) // 2
            result = self.result(outward[probe])
            if result is Replayed.COULD_NOT_RUN:
                del outward[probe]
                good -= 1
            elif result is Replayed.STILL_FAILS:
                bad, stride = probe, 2 * stride
            else:
                good = probe
        return outward[bad], outward[good] if good < len(outward) else None

    def every_range(self) -> list[Range]:
        """Tests every release."""
        tested = [release for release in self.releases if self.result(release) is not Replayed.COULD_NOT_RUN]
        runs = [list(run) for _, run in itertools.groupby(tested, self.result)]
        return [
            Range(
                runs[index - 1][-1] if index else None,
                run[0],
                run[-1],
                runs[index + 1][0] if run is not runs[-1] else None,
            )
            for index, run in enumerate(runs)
            if self.result(run[0]) is Replayed.STILL_FAILS
        ]
