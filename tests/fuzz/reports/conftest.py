from dataclasses import replace

import pytest

from qfuzz.crashes.reproducer.evidence import gather_evidence
from qfuzz.oracles.examine import Examiner
from qfuzz.program.form import Call, Definition, Program
from qfuzz.reports.results import Results
from qfuzz.store.database import Store
from support.planted import case_of, gates, planted_campaign, planted_target


@pytest.fixture(scope="session")
def campaign(tmp_path_factory):
    folder = tmp_path_factory.mktemp("campaign")
    with pytest.MonkeyPatch.context() as monkeypatch:
        planted_campaign(monkeypatch, folder, "Identity", "DropsT", "RaisesNastily", programs=60)
    return folder


@pytest.fixture(scope="session")
def results(campaign):
    """A new crash with markup in its message and in a gate's name, and a known miscompilation with a hostile link."""
    with Store(campaign) as store:
        loaded = Results.load(store, meetings=True)
    wrong, crash = loaded.summary.records
    named = Call(Definition("<img src=x onerror=alert(1)>", 1, tuple(gates("h 0"))), (0,))
    case = case_of(Program.of(1, [named, *gates("s 0")]), "RaisesNastily")
    drawing = gather_evidence(Examiner(planted_target()), case, crash.finding.judgement).before
    message = f"{crash.finding.judgement.message} </pre></script><script>alert(1)</script> ]]> \0 \ud800"
    finding = replace(crash.finding, before=drawing, judgement=replace(crash.finding.judgement, message=message))
    records = [replace(wrong, mark="known", link="javascript:alert(1)", hits=1200), replace(crash, finding=finding)]
    return replace(loaded, summary=replace(loaded.summary, records=records))
