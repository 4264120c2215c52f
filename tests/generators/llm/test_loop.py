import itertools
import random
from collections import Counter

import pytest

from qfuzz.generators.llm.chat import Rejected, Reply, TooLong, Unavailable
from qfuzz.generators.llm.examples import Examples, Shelf
from qfuzz.generators.llm.focus import Focus
from qfuzz.generators.llm.intake import Intake
from qfuzz.generators.llm.loop import Loop, Stopped
from qfuzz.generators.llm.openqasm import OpenQasm
from qfuzz.generators.llm.prompts import STRATEGIES
from qfuzz.program import qasm
from qfuzz.program.errors import UsageError
from qfuzz.program.features import Feature, gate_names


def text(body):
    return f'OPENQASM 2.0;\ninclude "qelib1.inc";\nqreg q[2];\ncreg c[2];\n{body}'


def program(body):
    return qasm.read_text(text(body))


class Rig:
    """A model that answers with a function of the prompt, and a clock that only notes its waits."""

    takes_grammar = True

    def __init__(self, answer, replies, focus=None, aim=None):
        self.answer, self.prompts, self.waits, self.exchanges, self.delivered = answer, [], [], [], []
        self.intake = Intake(OpenQasm(), lambda *_: False, lambda _, new: self.delivered.append(new), print, focus)
        for body in ("x q;", "y q;", "z q;"):
            self.intake.know(program(body), Shelf.SEED)
        self.loop = Loop(self, self.intake, self.exchanges.append, random.Random(0), self, 10 * replies, aim)

    def ask(self, prompt, most_tokens=None):
        self.prompts.append(prompt)
        return Reply(self.answer(prompt), 6, 4)

    def is_set(self):
        return False

    def wait(self, seconds):
        self.waits.append(seconds)

    def run(self):
        with pytest.raises(Stopped, match="token budget"):
            self.loop.run()
        return self


NUMBERS = itertools.count(1)


def fresh(gate="rx"):
    return text(f"h q[0];\n{gate}({next(NUMBERS) / 8}) q[0]{', q[1]' * (gate == 'rzz')};")


def test_every_strategy_is_used_until_the_budget_is_spent():
    rig = Rig(lambda _: fresh(), 60).run()
    assert len(rig.prompts) == len(rig.delivered) == 60
    shapes = {
        (exchange.strategy, len(prompt.turns) // 2) for exchange, prompt in zip(rig.exchanges, rig.prompts, strict=True)
    }
    assert shapes == {(strategy.name, strategy.examples) for strategy in STRATEGIES}
    assert rig.intake.counts["equivalence_refuted"] == sum(e.strategy == "equivalent" for e in rig.exchanges)
    assert any("rx(" in prompt.turns[1] for prompt in rig.prompts)


def test_copies_of_examples_and_of_earlier_replies_are_dropped():
    answers = iter([text("x q;"), text("h q;"), text("h q;").replace("q[", "r[").replace(" q;", " r;"), "", "Sorry."])
    rig = Rig(lambda _: next(answers), 5).run()
    assert rig.delivered == [program("h q;")]
    assert [rig.intake.counts[name] for name in ("valid", "duplicates", "empty", "invalid")] == [3, 2, 1, 1]


def test_waits_grow_and_honour_the_server():
    failures = [Unavailable("down"), Unavailable("slow down", 30), Unavailable("down"), Rejected("flagged")]

    def answer(prompt):
        if failures:
            raise failures.pop(0)
        return fresh()

    rig = Rig(answer, 2).run()
    assert rig.waits == [1, 30, 4]
    assert (len(rig.delivered), rig.intake.counts["failed_requests"], rig.loop.trouble) == (2, 4, "")


def test_a_useless_endpoint_is_given_up():
    def reject(prompt):
        raise Rejected("never")

    with pytest.raises(UsageError, match="10 requests in a row: never"):
        Rig(reject, 1000).loop.run()
    with pytest.raises(Stopped, match="200 replies in a row"):
        Rig(lambda _: "", 1000).loop.run()


@pytest.mark.parametrize("helps", [True, False])
def test_the_grammar_is_used_as_far_as_it_helps(helps):
    rig = Rig(lambda prompt: fresh() if bool(prompt.grammar) == helps else "No.", 100).run()
    assert sum(bool(prompt.grammar) == helps for prompt in rig.prompts) > 80


def test_the_candidate_with_most_distinct_programs_on_topic_is_kept():
    summaries = iter(["Repeat yourself.", "Vary the angle."])

    def answer(prompt):
        asked = prompt.turns[-1]
        if "three sentences" in asked:
            if len(asked) > 2000:
                raise TooLong
            return next(summaries)
        if "Repeat yourself." in asked:
            return text("h q[0];\nrzz(7) q[0], q[1];")
        return fresh("rzz" if "Vary the angle." in asked else "rx")

    rig = Rig(answer, 20, Focus.of_api("sdk.RZZGate", "A rotation. " * 400)).run()
    assert rig.loop.aim == "Vary the angle. Use rzz several times, as in `rzz(0.5) q[0], q[1];`."
    assert rig.intake.counts["on_topic"] == sum("rzz" in gate_names(new) for new in rig.delivered) > 8


def test_a_prompt_chosen_earlier_is_not_chosen_again():
    rig = Rig(lambda _: fresh(), 3, Focus.of_api("sdk.RZZGate", ""), aim="As before.").run()
    assert len(rig.delivered) == 3 and any(prompt.turns[-1].endswith("As before.") for prompt in rig.prompts)


def test_examples_favour_new_behaviour():
    examples, rng = Examples(OpenQasm()), random.Random(0)
    for angle in range(200):
        examples.add(program(f"rx({angle}) q;"), Shelf.WRITTEN)
    for angle in range(5):
        examples.add(program(f"ry({angle}) q;"), Shelf.NEW_BEHAVIOUR)
    drawn = Counter(name for _ in range(200) for name in gate_names(examples.draw(rng, 1)[0].program))
    assert drawn["ry"] > 3 * drawn["rx"] > 0


def test_topics():
    assert Focus.of_api("sdk.RZZGate", "Like :class:`RXXGate`, after a reset.").gates == {"rzz"}
    assert Focus.of_api("sdk.Circuit.if_test", "Takes a CX gate.").features == {Feature.IF}
    notes = Focus.of_text("notes", "It's a permutation of x. Fixed `sx`, the T gate and a CNOT before a reset.")
    assert (notes.gates, notes.features) == ({"sx", "t", "cx"}, {Feature.RESET})
    a_pass = Focus.of_api("sdk.passes.FoldThings", "Folds CZ.")
    assert a_pass.covers(program("cz q[0], q[1];")) and a_pass.covers(program("x q;"), "FoldThings()(circuit)")
    assert not a_pass.covers(program("x q;"), "from sdk import FoldThings  # FoldThings")
