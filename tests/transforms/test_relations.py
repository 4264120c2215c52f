"""Every transformation, and any chain of them, keeps its stated relation; and a wrong relation is seen."""

import contextlib
import functools
import random
from collections import Counter
from dataclasses import replace
from importlib import metadata

import pytest

from qfuzz import corpus
from qfuzz.generators.base import Request
from qfuzz.generators.registry import GENERATORS, nth_program
from qfuzz.generators.rules import fits
from qfuzz.oracles.limits import Undecided
from qfuzz.program.errors import UsageError
from qfuzz.program.features import EVERYTHING, Feature, Profile
from qfuzz.program.walk import count_ops
from qfuzz.transforms import registry
from qfuzz.transforms.chain import FollowUp, Link, draw_follow_up, replay, shorter
from qfuzz.worker.metamorphic import broken_relation
from support.snippets import program_of

# The generators seldom write the long side of a rule, so the opposite rule goes first.
PREPARED_BY = {
    "cx-to-swap": "swap-to-cx",
    "cancel-hh": "insert-hh",
    "hssh-to-x": "x-to-hssh",
    "ss-to-z": "z-to-ss",
    "cx-to-cz": "cz-to-cx",
    "cancel-czcz": "insert-czcz",
    "cx-to-toffoli": "toffoli-to-cx",
}
BELL = program_of("qubit[2] q; h q[0]; cx q[0], q[1]; t q[1];")


@functools.cache
def sources():
    request, names = Request(EVERYTHING, corpus.shipped()), ("grammar", "grammar", "peephole", "template", "mutation")
    programs = [*(nth_program(GENERATORS[names[at % 5]], request, 3, at) for at in range(600)), *corpus.shipped()]
    return [program for program in programs if program.num_qubits <= 5 and count_ops(program) <= 40]


@pytest.mark.parametrize("name", [transform.name for transform in registry.program_transforms()])
def test_each_keeps_its_relation(name):
    checked = 0
    for seed, source in enumerate(sources()):
        prepared = replay(source, [Link(PREPARED_BY[name], seed)]).program if name in PREPARED_BY else source
        if follow_up := FollowUp.of(prepared).then(Link(name, seed)):
            with contextlib.suppress(Undecided):
                assert broken_relation(follow_up) is None, (seed, prepared)
                checked += 1
        if checked == 30:
            break
    assert checked >= 3


def test_random_chains_keep_the_composed_relation():
    lengths = Counter()
    for seed, source in enumerate(sources()):
        if follow_up := draw_follow_up(source, random.Random(seed)):
            with contextlib.suppress(Undecided):
                assert broken_relation(follow_up) is None, (seed, follow_up.names)
                lengths[len(follow_up.chain)] += 1
            assert replay(source, follow_up.chain) == follow_up
    assert all(lengths[length] > 50 for length in (1, 2, 3, 4))


def test_chains_of_those_that_change_the_relation_compose():
    names = "relabel-qubits add-idle-qubits split-parts mirror teleport defer-measurement ancilla-assertion pauli-twirl"
    among, pairs = [registry.transforms()[name] for name in names.split()], set()
    for seed, source in enumerate(sources()):
        if follow_up := draw_follow_up(source, random.Random(seed), among=among):
            with contextlib.suppress(Undecided):
                assert broken_relation(follow_up) is None, (seed, follow_up.names)
                pairs.update(zip(follow_up.names, follow_up.names[1:], strict=False))
    assert len(pairs) > 45


@pytest.mark.parametrize(
    ("name", "wrong"),
    [
        ("teleport", {"final": (0, 1)}),
        ("teleport", {"silent": (0,)}),
        ("mirror", {"identity": False}),
        ("insert-hh", {"identity": True}),
        ("insert-hh", {"initial": (1, 0), "final": (1, 0)}),
    ],
)
def test_a_wrong_relation_is_seen(name, wrong):
    follow_up = FollowUp.of(BELL).then(Link(name, 1))
    assert broken_relation(follow_up) is None
    assert "differs" in broken_relation(replace(follow_up, relation=replace(follow_up.relation, **wrong)))


def test_a_lost_phase_a_dirty_ancilla_and_a_wrong_marginal_are_seen():
    turned = FollowUp.of(program_of("qubit q; rz(0) q;"))
    assert "phase" in broken_relation(replace(turned, program=program_of("qubit q; rz(2 * pi) q;")))
    deferred = FollowUp.of(program_of("qubit q; bit c; c = measure q; h q;")).then(Link("defer-measurement", 1))
    assert broken_relation(replace(deferred, relation=replace(deferred.relation, clean=True)))
    part = FollowUp.of(program_of("qubit[2] q; h q[0]; h q[1];")).then(Link("split-parts", 1))
    assert broken_relation(replace(part, source=program_of("qubit[2] q; h q[0]; h q[1]; cz q[0], q[1];")))


def test_follow_ups_keep_to_the_profile():
    profile = Profile("few", frozenset({"h", "t", "tdg", "cx"}), frozenset({Feature.CUSTOM_GATES}))
    follow_ups = [draw_follow_up(BELL, random.Random(seed), profile) for seed in range(40)]
    assert sum(fits(each.program, profile) for each in follow_ups if each) == len(list(filter(None, follow_ups))) > 30


def test_shorter_chains_lack_all_links_and_then_each():
    names = ["insert-hh", "add-idle-qubits", "insert-czcz"]
    whole = replay(BELL, [Link(name, 1) for name in names])
    assert [each.names for each in shorter(whole)] == [[], names[:2], names[::2], names[1:]]


@pytest.fixture
def plug_in(tmp_path, monkeypatch):
    def install(text):
        (tmp_path / f"{tmp_path.name}.py").write_text(f"from qfuzz.transforms.base import Transform\n{text}")
        entry = metadata.EntryPoint("mine", f"{tmp_path.name}:MINE", registry.ENTRY_POINT_GROUP)
        monkeypatch.syspath_prepend(tmp_path)
        monkeypatch.setattr(metadata, "entry_points", lambda group: [entry] * (group == entry.group))
        registry.transforms.cache_clear()

    yield install
    registry.transforms.cache_clear()


def test_another_package_adds_a_transformation(plug_in):
    plug_in(
        "from qfuzz.transforms.qdiff import TRANSFORMS\n"
        "MINE = Transform('mine', 'own', 'Adds two H', 'none', 'same', TRANSFORMS[2].rewrite)"
    )
    assert registry.describe_transforms()[-1]["name"] == "mine"
    assert count_ops(FollowUp.of(BELL).then(Link("mine", 0)).program) == 5


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "does not load"), ("MINE = 3", "not a Transform"), ("MINE = Transform('mirror', *'abcd', print)", "taken")],
)
def test_a_broken_plug_in_is_named(plug_in, text, cause):
    plug_in(text)
    with pytest.raises(UsageError, match=cause):
        registry.transforms()
