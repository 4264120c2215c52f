"""Whether a finding counts as known. That needs evidence, since one id can cover every fault of a pass."""

from __future__ import annotations

from packaging.version import Version

from qfuzz.crashes.accepted import DefaultReference, default_reference
from qfuzz.crashes.baseline import Baseline, Entry, release_of
from qfuzz.crashes.bucket import WRONG_RESULTS, finding_id
from qfuzz.crashes.finding import Change, Finding
from qfuzz.crashes.triage.identity import differs_only_in_gates, resembles
from qfuzz.targets.builds import Build


class Acceptance:
    """`is_comparison` says that the user named the other build, and so asks what has changed since."""

    def __init__(self, baseline: Baseline, *, is_shipped: bool = False, is_comparison: bool = False) -> None:
        self.baseline, self._is_shipped, self._is_comparison = baseline, is_shipped, is_comparison
        self.references: list[Build] = []

    def accepts(self, finding: Finding, change: Change | None, tested: Build | None = None) -> bool:
        is_listed = self.baseline.covering(finding.id, finding.version) is not None
        if change is None and not is_listed:
            if not self._is_shipped:
                return self._of_same_shape(finding, tested) is not None
            # An entry whose range leaves out this version still names its cause, but accepts nothing.
            return finding.id not in self.baseline.entries and bool(self.cause_of(finding, tested))
        if change is Change.UNCHANGED:
            return is_listed or not self._came_back(finding)
        # That qfuzz knows an upstream bug does not make it less of a regression.
        return is_listed and not (change is Change.INTRODUCED and self._is_shipped and self._is_comparison)

    def cause_of(self, finding: Finding, tested: Build | None) -> str:
        """The id of the listed bug of which this is a further form, if any.

        A shipped bug's own build can have no newer fault, so there a part of its trigger is evidence enough.
        """
        if finding.id in self.baseline.entries or not self._is_shipped:
            return self.baseline.cause_of(finding.id)
        alike = self._of_same_shape(finding, tested)
        forms = self.baseline.forms_of(alike.finding.id, finding.version) if alike else ()
        for entry in self.baseline.of(finding.compiler):
            listed = entry.finding
            is_kin = (listed.id in forms and resembles(finding, listed)) or differs_only_in_gates(finding, listed)
            if is_kin and self.covers_shape(entry, tested):
                return entry.duplicate_of or listed.id
        return ""

    def covers_shape(self, entry: Entry, tested: Build | None) -> bool:
        """Whether a failure of its pass and shape may be accepted without its whole trigger."""
        is_wider = self._is_shipped or entry.finding.trigger is None
        return is_wider and tested is not None and entry.covers(tested.version) and entry.is_accepted_on(tested)

    def _of_same_shape(self, finding: Finding, tested: Build | None) -> Entry | None:
        identity = finding_id(finding.compiler, finding.judgement, finding.component, finding.shape)
        entry = self.baseline.entries.get(identity)
        return entry if entry is not None and self.covers_shape(entry, tested) else None

    def _came_back(self, finding: Finding) -> bool:
        """The user has closed its range, which the reference may be older than."""
        entry = None if self._is_shipped else self.baseline.entries.get(finding.id)
        return entry is not None and Version(release_of(finding.version)) >= Version(release_of(entry.finding.version))

    def reference_has(self, finding: Finding) -> bool:
        """Whether this id is listed for a bug of the reference, so that a failure which is not there is another bug."""
        entry = self.baseline.entries.get(finding.id)
        return entry is not None and any(map(entry.is_accepted_on, self.references))

    def default_reference(self, tested: Build) -> DefaultReference:
        """For the entries that were accepted on another build than this one."""
        others = {name: entry for name, entry in self.baseline.entries.items() if not entry.is_accepted_on(tested)}
        return default_reference(self.baseline if self._is_shipped else Baseline(others), tested)

    def rests_on_id(self, finding: Finding, change: Change | None, tested: Build) -> bool:
        """Whether it is a wrong result that only its id calls known, as its entry has no trigger worth the name."""
        entry = self.baseline.covering(finding.id, finding.version)
        if entry is None or finding.kind not in WRONG_RESULTS or change is Change.UNCHANGED:
            return False
        if entry.finding.trigger and entry.finding.trigger.is_telling:
            return False
        return self.accepts(finding, change) and not entry.is_accepted_on(tested)
