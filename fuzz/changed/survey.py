"""Learns which of a target's subjects run a diff's code. This runs in a worker."""

from __future__ import annotations

import math
import statistics
import tokenize
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from qfuzz.changed.diff import ChangedFile, Diff
from qfuzz.changed.installed import Installation
from qfuzz.changed.names import is_auxiliary, is_native, is_prose_or_test, likeness, names_of
from qfuzz.changed.plan import Reach, Survey, normalised
from qfuzz.changed.regions import Region, place, regions
from qfuzz.changed.traces import Trace, Tracer
from qfuzz.targets.quality.claims import PREFIX as QUALITY
from qfuzz.targets.target import Target

SECONDS = 10.0
QUOTAS = (1, 3, 8, 20, 50)  # calls of each subject, round by round
LEAST_QUOTA = 3
SEARCH_SHARE = 0.5  # of the time, after each round, for changed lines that have not run yet
# What a call is worth that ran the changed function or only its file, where one that ran a changed line is worth 1.
FUNCTION_WORTH, FILE_WORTH = 0.2, 0.01
JUDGING_SECONDS = 0.002  # what a check costs beside the call
GUESS_WORTH = 0.5  # of all the subjects that are only named like the change, against all those seen to run it
INNER_NAME_WORTH = 0.3  # of a like name among what a subject runs, against the subject's own


@dataclass(frozen=True)
class _Watched:
    changed: ChangedFile
    file: str
    region: Region

    @property
    def names(self) -> set[str]:
        return {*names_of(self.changed), self.region.function}

    def is_run(self, lines: frozenset[int], traces: Mapping[str, Trace]) -> bool:
        return any(not lines.isdisjoint(trace.lines.get(self.file, ())) for trace in traces.values())


def survey(target: Target, diff: Diff, subjects: Collection[str], seed: int, seconds: float = SECONDS) -> Survey:
    """Takes about `seconds` of CPU at most, and less once every changed function's new lines have run."""
    files = [file for file in diff.files if not is_prose_or_test(file.path)]
    installation = Installation(target, [file.path for file in files])
    if installation.is_opaque:
        return Survey(tuple(Reach(file.path, is_reached=True) for file in files))
    watched, native, reaches, without_code = list[_Watched](), [], [], set()
    for file in files:
        path = file.path
        if is_native(path):
            native += [file] * (installation.has_native_code and not is_auxiliary(path))
        elif (found := _watch(file, installation)) is not None:
            watched += found
            without_code |= set() if found else {path}
        elif installation.has(path) or (installation.would_hold(path) and not is_auxiliary(path)):
            is_traceable = path.suffix == ".py" and not file.is_deleted
            remark = "the target's build does not have this change" if is_traceable else "it cannot be traced"
            reaches.append(Reach(path, remark=remark))
    if watched or native:
        # A check of quality runs the same code as the step itself, many times over.
        subjects = [name for name in subjects if not name.startswith(QUALITY)] or subjects
        tracer = Tracer(target, subjects, {one.file for one in watched}, seed, with_names=bool(native))
        _trace(tracer, watched, seconds)
        target.host.refresh()  # a finding's history must hold all that its process has run
        reaches += [_traced_reach(one, tracer.traces) for one in watched]
        reaches += [_native_reach(file, tracer.traces) for file in native]
    return Survey(tuple(reaches), frozenset(without_code))


def _trace(tracer: Tracer, watched: Collection[_Watched], seconds: float) -> None:
    def is_met() -> bool:
        return all(one.is_run(one.region.lines, tracer.traces) for one in watched)

    names = {name for one in watched for name in one.names}
    for subject, trace in tracer.traces.items():
        trace.is_likely = likeness(names, [subject]) > 0
    until = tracer.clock() + seconds
    for quota in QUOTAS:
        tracer.extend(quota, until)
        tracer.search(is_met, min(until, tracer.clock() + SEARCH_SHARE * seconds))
        if tracer.clock() > until or (is_met() and quota >= LEAST_QUOTA):
            return


def _watch(changed: ChangedFile, installation: Installation) -> list[_Watched] | None:
    """None unless the target has this Python file as the diff leaves it."""
    is_moved = not changed.edits
    if changed.path.suffix != ".py" or changed.is_deleted or (is_moved and not installation.has(changed.path)):
        return None
    for file in installation.namesakes(changed.path):
        if (found := _regions_in(file, changed)) is not None:
            return [_Watched(changed, str(file), region) for region in found]
    return None


def _regions_in(file: Path, changed: ChangedFile) -> list[Region] | None:
    whole = [Region("", frozenset(), frozenset())]
    try:
        with tokenize.open(file) as opened:
            source = opened.read()
        edits = place(changed.edits, source)
        return None if edits is None else regions(edits, source) if edits else whole
    except (SyntaxError, UnicodeDecodeError):  # the host's Python may be newer than ours
        return whole


def _traced_reach(watched: _Watched, traces: Mapping[str, Trace]) -> Reach:
    region = watched.region
    seen = normalised({name: weight for name, trace in traces.items() if (weight := _weight(watched, trace))})
    if watched.is_run(region.lines, traces) or (seen and not region.function):
        is_reached, remark = True, ""
    elif watched.is_run(region.function_lines, traces):
        is_reached, remark = True, "the changed lines did not run at first, so those that run the function get the time"
    else:
        is_reached, remark = False, "no subject ran it"
    # Where the calls tell nothing of a subject, its name has to.
    unknown = {name: trace for name, trace in traces.items() if not (is_reached and trace.calls)}
    named = _named_like(watched.names, unknown)
    weights = normalised({name: seen.get(name, 0) + GUESS_WORTH * named.get(name, 0) for name in seen | named})
    return Reach(watched.changed.path, region.function, weights, is_reached, remark)


def _weight(watched: _Watched, trace: Trace) -> float:
    """Higher for a subject that meets the change often, cheaply, and through few other functions."""
    region, worth = watched.region, 0.0
    for call in trace.calls:
        if lines := call.lines.get(watched.file):
            met = 1 if lines & region.lines else FUNCTION_WORTH if lines & region.function_lines else FILE_WORTH
            worth += met / call.depths[watched.file]
    return worth and worth / len(trace.calls) * _cheapness(trace)


def _cheapness(trace: Trace) -> float:
    """The root, because a cheap subject also makes more checks in the time that it gets."""
    seconds = statistics.median_low([call.seconds for call in trace.calls] or [0.0])
    return 1 / math.sqrt(JUDGING_SECONDS + seconds)


def _native_reach(changed: ChangedFile, traces: Mapping[str, Trace]) -> Reach:
    weights = _named_like(names_of(changed), traces) or _named_like({changed.path.parent.name}, traces)
    remark = "native code, matched by name" if weights else "no subject is named like this native file"
    return Reach(changed.path, "", weights, bool(weights), remark)


def _named_like(names: Collection[str], traces: Mapping[str, Trace]) -> dict[str, float]:
    weights = {}
    for subject, trace in traces.items():
        # The cube keeps a name that is half alike from taking the time of one that is the same.
        if like := max(likeness(names, [subject]) ** 3, INNER_NAME_WORTH * likeness(names, trace.names) ** 3):
            weights[subject] = like * _cheapness(trace)
    return normalised(weights)
