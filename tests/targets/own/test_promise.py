import pytest

from qfuzz.program.features import EVERYTHING, Feature
from qfuzz.targets.client import TargetError
from qfuzz.targets.contract import Contract, Keeps
from qfuzz.targets.own.promise import Promise, parse_promise


def narrowed(words):
    return parse_promise(words).narrow(EVERYTHING, {"h", "cx"}, {Feature.MEASURE, Feature.MID_MEASURE, Feature.RESET})


def test_the_default_is_equivalence_up_to_phase():
    assert parse_promise("") == Promise(Contract())


def test_words_may_be_parted_by_commas_or_spaces():
    promise = parse_promise("gates=h, cx,from-zero refuses = ValueError KeyError distribution qubits=3,tolerance=1e-4")
    contract = Contract(zero_inputs=True, keeps=Keeps.DISTRIBUTION, tolerance=1e-4)
    assert promise == Promise(contract, ("h", "cx"), (), ("ValueError", "KeyError"), 3)


def test_the_later_word_wins():
    assert parse_promise("phase gates=h up-to-phase gates=x") == Promise(gates=("x",))


@pytest.mark.parametrize(
    ("words", "features"),
    [
        ("", "measure mid-measure reset"),
        ("features=none", ""),
        ("features=symbols", "symbols"),
        ("features=+symbols,-reset", "measure mid-measure symbols"),
        ("features=-measure", "reset"),
        ("features=else", "else if measure mid-measure"),
        ("features=none gates=h,mcx", "library"),
        ("phase", "measure mid-measure reset global-phase"),
    ],
)
def test_features(words, features):
    assert narrowed(words).features == {"wide-gates", "idle-qubits", *features.split()}


def test_gates():
    assert narrowed("gates=t,rz").gates == {"t", "rz"}
    assert narrowed("gates=+t,-h").gates == {"t", "cx"}
    assert {"unitary", "mcx", "gphase"} <= narrowed("features=all").gates


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("phaze", "unknown contract word 'phaze'; did you mean 'phase'"),
        ("gates=cnot", "unknown gate 'cnot'"),
        ("features=symbol", "did you mean 'symbols'"),
        ("features=opaque", "cannot have the feature 'opaque'"),
        ("gates=none", "leaves none"),
        ("gates=", "needs a value"),
        ("qubits=0", "not a number of qubits"),
        ("tolerance=nan", "not a number from 0 to 1"),
    ],
)
def test_bad_words_are_named(words, message):
    with pytest.raises(TargetError, match=message):
        narrowed(words)
