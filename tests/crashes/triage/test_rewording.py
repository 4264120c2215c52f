from dataclasses import replace

import pytest

from qfuzz.crashes.triage.replay import Replayed, replay
from qfuzz.crashes.triage.rewording import is_rewording
from qfuzz.oracles.verdict import Judgement, Kind, Verdict
from qfuzz.program.form import Program
from support.planted import case_of, gates, planted_target, triaged

OLD = Judgement(Verdict.FAIL, Kind.CRASH, symptom="TypeError: no qubits were specifiedfor it", site="cc.write")


@pytest.mark.parametrize(
    ("site", "changes", "expected"),
    [
        ("cc.write", {"symptom": "TypeError: something else entirely"}, True),
        ("cc.write", {"symptom": "ValueError: no qubits were specified for it"}, False),
        ("cc.write", {"symptom": "TypeError: no qubits were specified for it", "site": "cc.read"}, False),
        ("cc.write", {"symptom": "TypeError: other words", "kind": Kind.INVALID_OUTPUT}, False),
        ("", {"symptom": "TypeError: no qubits were specified for it"}, True),
        ("", {"symptom": "TypeError: something else entirely"}, False),
    ],
)
def test_what_counts_as_a_rewording(site, changes, expected):
    old = replace(OLD, site=site)
    assert is_rewording(old, replace(old, **changes)) is expected


def test_a_known_crash_keeps_its_id_only_if_its_own_case_gives_the_new_words():
    case = case_of(Program.of(1, gates("s 0")), "RaisesNastily")
    found = triaged(case)
    earlier = replace(found.judgement, symptom=f"{found.judgement.symptom} typo")
    listed = replace(found, id="0123abcd", judgement=earlier, script="")
    assert triaged(case, known=[listed]).id == listed.id
    assert replay(planted_target(), listed, 3).result is Replayed.STILL_FAILS
    mended = replace(listed, case=case_of(case.program, "Identity"))
    assert triaged(case, known=[mended]).id == found.id
