from dataclasses import replace

import pytest

from qfuzz.crashes.rewording import is_rewording
from qfuzz.oracles.verdict import Judgement, Kind, Verdict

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
