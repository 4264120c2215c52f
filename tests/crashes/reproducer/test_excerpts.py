from qfuzz.crashes.reproducer.excerpts import import_alone, loading_alone, operands_of
from qfuzz.crashes.reproducer.proofs import same_text
from qfuzz.oracles.verdict import Judgement, Kind, Verdict


def test_an_import_needs_no_circuit():
    source = "compiled = circuit.copy()\ntext = (\n    'h q;'\n)\ncompiled = loads(text)\ncompiled.rename(qubits)"
    assert import_alone(source) == "text = (\n    'h q;'\n)\ncompiled = loads(text)"
    assert import_alone("compiled = loads(dumps(circuit))") is None


def test_loading_keeps_only_the_layout_that_it_reads():
    layout = "initial = places(exported)\nnames = symbols(exported)"
    reload = "compiled = loads(compiled, names)\ninitial = wires(compiled, initial)"
    assert loading_alone(layout, reload) == "names = symbols(exported)\ncompiled = loads(compiled, names)"
    assert loading_alone("", "keys = keys_in(compiled)\ncompiled = loads(compiled)") == "compiled = loads(compiled)"


def test_a_proof_by_text_ignores_addresses_in_gate_names():
    def status(text):
        try:
            exec(f"import re, sys\n{proof}", {"qasm_text": text})
        except SystemExit as end:
            return end.code

    failure = Judgement(Verdict.FAIL, Kind.INVALID_OUTPUT, "the export:1: no reset in a gate")
    proof = same_text("gate g_139631928883152 q { reset q; }", failure)
    assert (status("gate g_140258636585808 q { reset q; }"), status("reset q;")) == (1, 0)


def test_each_operand_can_stand_in_a_comprehension():
    checks = operands_of("[1] + ([] if False else [2]) or [3]")
    assert [eval(f"[one for one in {check} if one]") for check in checks] == [[1], [2], [3]]
