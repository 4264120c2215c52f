"""Runs a model's scripts in the sandbox, and makes cases of the SDK's internal errors and of their passes."""

from __future__ import annotations

import contextlib
import re
import threading
from collections import Counter
from collections.abc import Callable

from qfuzz.campaign.events import GivenCase
from qfuzz.generators.llm.crashes import reduced
from qfuzz.generators.llm.loop import Stopped
from qfuzz.generators.llm.salvage import Reading
from qfuzz.oracles.crash import scrub
from qfuzz.sandbox.harvester import Harvest, Harvester
from qfuzz.targets.calls.form import calls_settings
from qfuzz.targets.calls.subject import NO_PROGRAM
from qfuzz.targets.compiler import Declined
from qfuzz.targets.registry import DEFAULT_TARGETS, compiler_class
from qfuzz.targets.settings import Case

MOST_REDUCTIONS = 3  # of one error, as the first scripts with it may turn out to be the model's own mistakes


def _error_of(harvest: Harvest) -> tuple[str, str]:
    return scrub(harvest.error or ""), harvest.site


class Scripts:
    """The feed's thread runs scripts, and the campaign's thread closes this.

    A script is for `sdk`, unless it imports only another of the default compilers.
    """

    def __init__(self, sdk: str, python_of: Callable[[str], str], deadline: float) -> None:
        self._sdk, self._python_of, self._deadline = sdk, python_of, deadline
        self._harvesters: dict[str, Harvester] = {}
        self._busy, self._closed = threading.Lock(), False
        self._reductions: Counter[tuple[str, str]] = Counter()
        self._harvester(sdk)

    def run(self, source: str) -> Reading:
        imported = re.findall(r"\b(?:from|import) (\w+)", source)
        sdk = next(
            (one for one in (self._sdk, *DEFAULT_TARGETS) if compiler_class(one).packages[0] in imported), self._sdk
        )
        harvest = self._harvest(sdk, source)
        cases, crashes = list(harvest.passes), []
        failures = [(source, harvest)] * bool(harvest.site)
        for crash in harvest.crashes:  # of a circuit that the neutral form cannot hold, with the call that failed
            call = "".join(crash.splitlines()[1:2])
            longer = f"{source}\nfrom qiskit import transpile\n{call}"
            if (again := self._harvest(sdk, longer)).site:
                failures.append((longer, again))
            else:
                crashes.append(crash)
        for script, failed in failures:
            self._reductions[error := _error_of(failed)] += 1
            if self._reductions[error] <= MOST_REDUCTIONS:
                short = self._reduced(sdk, script, error)
                try:
                    cases.append(Case(NO_PROGRAM, calls_settings(short)))
                except Declined as reason:
                    crashes.append(f"{failed.error}\nIt is no finding, since {reason}:\n{short}")
        given = [GivenCase(sdk, case) for case in cases]
        return Reading(harvest.programs, harvest.error, harvest.error_line, crashes, bool(harvest.skipped), given)

    def _reduced(self, sdk: str, script: str, error: tuple[str, str]) -> str:
        return reduced(script, lambda other: _error_of(self._harvest(sdk, other)) == error)

    def _harvester(self, sdk: str) -> Harvester:
        if sdk not in self._harvesters:
            hooks = compiler_class(sdk).watching
            self._harvesters[sdk] = Harvester(self._python_of(sdk), deadline=self._deadline, hooks=hooks)
        return self._harvesters[sdk]

    def _harvest(self, sdk: str, source: str) -> Harvest:
        with self._busy, contextlib.suppress(TimeoutError):
            if not self._closed:  # a harvester would start again
                return self._harvester(sdk).harvest(source)
        raise Stopped

    def close(self) -> None:
        self._closed = True
        for lock in (contextlib.nullcontext(), self._busy):  # the first round ends the script under way
            with lock:
                for harvester in list(self._harvesters.values()):
                    harvester.close()
