"""A case's ancestors, by which a failure is credited only to the changes that it needs."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from qfuzz.program.form import Program
from qfuzz.targets.settings import Case, Settings

MOST_CALLS = 8


@dataclass(frozen=True)
class Lineage:
    """`forebears` gives the same without some of its changes, the plainest first.

    `settings` takes the changes that this one lacks out of a descendant's settings.
    """

    program: Program
    origin: str
    forebears: Callable[[], Iterable[Lineage]] = tuple
    settings: Callable[[Settings], Settings] = lambda settings: settings

    def needed_by(self, failing: Case, still_fails: Callable[[Case], bool]) -> Lineage:
        """The plainest ancestor that fails alike, as far as `MOST_CALLS` compilations can tell."""
        lineage, tried = self, {Case(self.program, failing.settings)}
        while True:
            for forebear in lineage.forebears():
                case = Case(forebear.program, forebear.settings(failing.settings))
                is_same = case == Case(lineage.program, lineage.settings(failing.settings))
                if is_same or (case not in tried and len(tried) <= MOST_CALLS and still_fails(case)):
                    lineage = forebear
                    break
                tried.add(case)
            else:
                return lineage
