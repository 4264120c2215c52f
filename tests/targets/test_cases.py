import json
import signal
from dataclasses import replace

import pytest

from qfuzz.crashes.finding import Finding, Outcome, decode_finding, encode_finding
from qfuzz.crashes.reproducer.claims import proofs_of
from qfuzz.oracles import crash
from qfuzz.oracles.claims import judge_claim
from qfuzz.oracles.examine import Examiner
from qfuzz.oracles.verdict import Judgement, Kind, Verdict
from qfuzz.program.form import Data, Program
from qfuzz.program.stored import Damaged
from qfuzz.targets.claims import Claim
from qfuzz.targets.compiler import Declined, Recipe
from qfuzz.targets.contract import EXACT
from qfuzz.targets.host.answers import CircuitOutput, Died, Unchanged
from qfuzz.targets.quality.claims import Advice
from qfuzz.targets.settings import Settings, Value, decode_case, encode_case
from support.planted import case_of, gates, planted_target

CASE = case_of(Program.of(1, gates("h 0")), "Identity")
WATCHED = replace(
    CASE,
    recorded=(Value("marginal", "counts", Data({"1": 8})),),
)


def test_a_circuit_case_is_stored_without_the_further_keys():
    assert encode_case(CASE).keys() == {"program", "steps", "device"}


def test_values_that_are_no_circuits_are_stored_and_never_ignored():
    assert decode_case(json.loads(json.dumps(encode_case(WATCHED)))) == WATCHED
    with pytest.raises(Declined):
        Examiner(planted_target()).judge(WATCHED)


@pytest.mark.parametrize(
    "value", [Value("a; b()", "counts", Data()), Value("a", "code", Data()), Value("a", "counts", Data(key="'; b()\n"))]
)
def test_a_stored_value_is_validated(value):
    with pytest.raises(Damaged):
        decode_case(encode_case(replace(CASE, recorded=(value,))))


def test_every_claim_has_an_oracle_and_one_with_results_has_its_own_proof():
    for kind in (one for family in Claim.__subclasses__() for one in (family, *family.__subclasses__())):
        if kind is not Advice:  # only its kinds are claimed
            assert kind in judge_claim.registry
            assert kind.results is Claim.results or proofs_of.dispatch(kind) is not proofs_of.dispatch(Claim)


def test_an_output_that_is_unchanged_or_already_judged_is_not_decoded():
    sources = ["compiled = circuit", *["compiled = circuit.compose(circuit).compose(circuit)"] * 2]
    batch = [(Settings(), Recipe(source, EXACT)) for source in sources]
    results = list(Examiner(planted_target()).open(CASE.program).run(batch))
    assert [result.judgement.verdict for result in results] == [Verdict.PASS] * 3
    seen = [(result.reply.kind, "answer" in vars(result.reply)) for result in results]
    assert seen == [(Unchanged, False), (CircuitOutput, True), (CircuitOutput, False)]


@pytest.mark.parametrize(
    "failure",
    [
        *(crash.judge_death(Died(status), 3) for status in (-signal.SIGSEGV, 0, 7)),
        *(crash.hang(3, blocked) for blocked in (False, True)),
        Judgement(Verdict.FAIL, Kind.DISTRIBUTION, "the counts differ from it in 900 fresh shots: …", shots=900),
    ],
)
def test_a_finding_that_was_stored_with_its_message_alone_gets_its_fields(failure):
    stored = encode_finding(Finding("id", "qiskit", "1.0", Outcome.UNTRIAGED, failure, "Identity", "", CASE))
    for field in ("exit_status", "blocked", "shots"):
        del stored["judgement"][field]
    assert decode_finding(stored).judgement == failure
