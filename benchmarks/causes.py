"""Judges the findings of a campaign on old releases by the releases that fix them, and not by qfuzz's own `cause`.

python benchmarks/causes.py FOLDER RELEASE...

Name the later releases in rising order, such as qiskit==2.4.0 qiskit==2.6.3. Findings of one component that one release
fixes count as one cause, which overstates the findings for each cause. A finding holds two causes if the last release
fixes some of its failures and not others.
"""

from __future__ import annotations

import contextlib
import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from qfuzz.crashes.description import title_of
from qfuzz.crashes.finding import Finding
from qfuzz.crashes.reduce.trial import Spent, Trial
from qfuzz.crashes.triage.replay import Replayed, replay
from qfuzz.crashes.trigger.evidence import explains
from qfuzz.generators.base import Request
from qfuzz.generators.registry import GENERATORS, nth_program
from qfuzz.oracles.verdict import ADVISORY, Kind
from qfuzz.store.database import Store
from qfuzz.store.records import load_records
from qfuzz.targets.compiler import Declined
from qfuzz.targets.request import TargetRequest, open_target
from qfuzz.targets.settings import Case
from qfuzz.targets.target import Target

LIMIT = 3.0
SEARCH_SECONDS = 1.0  # for further failures of each finding
MOST_DRAWS = 300


def counts_as(finding: Finding, case: Case, trial: Trial) -> bool | None:
    """Whether qfuzz would take the case for this finding. None where it gets no verdict."""
    fails = trial.recurs(case)
    return fails and (not finding.trigger or explains(finding.trigger, case, trial.recurs))


def further_failures(finding: Finding, target: Target) -> Iterator[Case]:
    steps, trial = finding.case.settings.steps, Trial(target, finding.judgement, LIMIT)
    if not steps or (subject := target.compiler.subjects.get(steps[-1].name)) is None:
        return
    request, rng = Request(target.compiler.profile, (), subject.wants), random.Random(finding.id)
    trial.allow(seconds=SEARCH_SECONDS)
    with contextlib.suppress(Spent):
        for number in range(MOST_DRAWS):
            program = nth_program(GENERATORS[rng.choice(["grammar", "peephole", "dataflow"])], request, 0, number)
            with contextlib.suppress(Declined):
                case = Case(program, target.compiler.draw(subject.name, program, rng))
                if (not finding.trigger or finding.trigger.present(case)) and counts_as(finding, case, trial):
                    yield case


def main(folder: Path, releases: list[str]) -> None:
    with Store(folder) as store:
        records = [
            one for one in load_records(store) if one.is_triaged and one.finding.kind not in {*ADVISORY, Kind.HANG}
        ]
    causes: dict[tuple[str, str], list[Finding]] = defaultdict(list)
    sampled = Counter[bool]()
    with contextlib.ExitStack() as stack:
        later = [stack.enter_context(open_target(TargetRequest(text))) for text in releases]
        tested = {request: stack.enter_context(open_target(request)) for request in {one.request for one in records}}
        for record in records:
            finding = record.finding
            own = [target for target in later if target.compiler.name == finding.compiler]
            fixing = next((one for one in own if replay(one, finding, LIMIT).result is Replayed.FIXED), None)
            if fixing is not None:
                causes[f"{finding.compiler} {fixing.version}", finding.component].append(finding)
            last = Trial(own[-1], finding.judgement, LIMIT)
            if cases := list(further_failures(finding, tested[record.request])):
                holds_two = {counts_as(finding, case, last) for case in [finding.case, *cases]} >= {True, False}
                sampled[holds_two] += 1
                if holds_two:
                    print(f"holds two: {finding.id} {title_of(finding)}")
    for (release, _), findings in sorted(causes.items()):
        print(f"fixed in {release}:", "\n    also ".join(f"{one.id} {title_of(one)}" for one in findings))
    titles = Counter(title_of(record.finding) for record in records)
    print(f"{len(records)} findings, of which {len(records) - len(titles)} repeat a title")
    print(f"{sum(map(len, causes.values()))} are fixed, for at least {len(causes)} pairs of component and release")
    print(f"{sampled[True]} hold two causes, of {sampled.total()} for which further failures were drawn")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
