from collections import defaultdict
from dataclasses import replace

import pytest

from qfuzz.crashes.baseline import choose_baseline
from qfuzz.crashes.description import Rank, rank_of, title_of

ENTRIES = choose_baseline(None).entries


def test_no_two_listed_bugs_share_a_title():
    bugs = defaultdict(set)
    for name, entry in ENTRIES.items():
        bugs[entry.finding.compiler, title_of(entry.finding)].add(entry.duplicate_of or name)
    assert [title for title, names in bugs.items() if len(names) > 1] == []


@pytest.mark.parametrize(
    ("identity", "rank", "words"),
    [
        ("689d1b0c", Rank.ORDINARY, ["GreedyPauliSimp", "changes the meaning", "reset"]),
        ("5d055e1c", Rank.CORNER, ["CollectCliffords", "store", "do_commutative_analysis=True"]),
        ("e4f11f90", Rank.CORNER, ["ZZPhaseToRz", "global phase"]),
        ("711d6377", Rank.POOR_ERROR, ["qasm2.dumps", "raises AttributeError", "inverse"]),
    ],
)
def test_a_title_names_component_effect_and_trigger(identity, rank, words):
    finding = ENTRIES[identity].finding
    assert rank_of(finding) is rank
    assert [word for word in words if word not in title_of(finding)] == []


def test_options_that_a_preset_chose_are_ordinary():
    finding = ENTRIES["b6adee2e"].finding
    assert (rank_of(finding), rank_of(replace(finding, in_preset=True))) == (Rank.CORNER, Rank.ORDINARY)
