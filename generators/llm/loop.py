"""Keeps asking the model: first for the best prompt on the focus, and then for programs."""

from __future__ import annotations

import contextlib
import math
import queue
import random
import threading
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from qfuzz.generators.llm import grammar
from qfuzz.generators.llm.budget import TokenBudget
from qfuzz.generators.llm.chat import Model, OverBudget, Prompt, Rejected, Reply, TooLong, Unavailable
from qfuzz.generators.llm.examples import Example
from qfuzz.generators.llm.focus import Focus
from qfuzz.generators.llm.intake import Exchange, Intake
from qfuzz.generators.llm.prompts import EQUIVALENT, NEW, STRATEGIES, Strategy, condensing_prompt, program_prompt
from qfuzz.program.errors import UsageError
from qfuzz.program.form import Gate, Program
from qfuzz.program.gates import GATES

CONDENSE = "condense"  # in place of a strategy, for the replies that hold candidate prompts
CONDENSED_CANDIDATES, TRIALS = 2, 3
LONGEST_PASSAGE, MOST_PASSAGES, LONGEST_AIM = 6000, 8, 500  # characters, passages, characters
FIRST_WAIT, LONGEST_WAIT, LONGEST_ASKED_WAIT = 1.0, 60.0, 3600.0
PATIENCE = 140.0  # seconds for a reply; under half of the time after which it is given up
MOST_REJECTIONS_IN_A_ROW, MOST_BARREN_REPLIES = 10, 200


class Stopped(Exception):
    """The loop's orderly end. The message gives the reason, and is empty where the campaign asked for it."""


class _Request(NamedTuple):
    prompt: Prompt
    strategy: Strategy
    original: Program | None  # what the reply is to be equivalent to
    made: float  # on the monotonic clock


class Loop:
    """`trouble` says why the endpoint is being waited for. `aim` is the chosen prompt on the focus.

    Without a focus, `next_aim` may give each request an aim of its own.
    """

    def __init__(
        self,
        model: Model,
        intake: Intake,
        record: Callable[[Exchange], None],
        rng: random.Random,
        stop: threading.Event,
        tokens: int | None = None,
        aim: str | None = None,
        *,
        in_flight: int = 1,
        next_aim: Callable[[random.Random], str] = lambda rng: "",
    ) -> None:
        self.model, self.intake, self.record, self.rng, self.stop = model, intake, record, rng, stop
        self.budget, self.aim, self._in_flight, self._next_aim = TokenBudget(tokens), aim, in_flight, next_aim
        self.trouble = self.last_failure = ""
        self._rejections = 0
        self._yields = {False: [1, 1], True: [1, 1]}  # without and with the grammar: useful replies, and all

    def run(self) -> None:
        """Ends by raising `Stopped` or `UsageError`, once the replies that are paid for have come."""
        if self.intake.focus is not None and self.aim is None:
            self.aim = self._choose_aim(self.intake.focus)
        answers = queue.SimpleQueue[tuple[_Request, Reply | Exception]]()
        barren, waiting, most = 0, 0, 1  # the first request learns what the endpoint takes
        ending: Exception | None = None
        while ending is None or waiting:
            while ending is None and waiting < most:
                threading.Thread(target=self._send, args=[self._draw(), answers.put], daemon=True).start()
                waiting += 1
            request, answer = answers.get()
            # A slow server makes each request wait for the others, and none is to time out for that.
            most = min(self._in_flight, math.ceil(waiting * PATIENCE / (time.monotonic() - request.made + 1)))
            waiting -= 1
            if isinstance(answer, Reply | Rejected):
                barren = 0 if isinstance(answer, Reply) and self._take(request, answer)[1] else barren + 1
                ending = (
                    Stopped(f"{barren} replies in a row gave no new program")
                    if barren == MOST_BARREN_REPLIES
                    else ending
                )
            else:
                ending = ending or answer
        raise ending

    def _draw(self) -> _Request:
        strategy = self.rng.choices(STRATEGIES, [strategy.share for strategy in STRATEGIES])[0]
        examples = self.intake.examples.draw(self.rng, strategy.examples)
        strategy = strategy if len(examples) == strategy.examples else NEW
        if self.aim is None and strategy is not EQUIVALENT and (aim := self._next_aim(self.rng)):
            return self._request(strategy, examples, aim, constrain=False)  # a grammar admits only gates
        return self._request(strategy, examples, self.aim or "", self._wants_grammar())

    def _send(self, request: _Request, answer: Callable[[tuple[_Request, Reply | Exception]], None]) -> None:
        try:
            answer((request, self._ask(request.prompt)))
        except Exception as error:  # the loop's own thread raises it
            answer((request, error))

    def _wants_grammar(self) -> bool:
        """It helps a weak model and confines a strong one, so it is used in proportion to its yield."""
        free, bound = (useful / tries for useful, tries in self._yields.values())
        return self.rng.random() * (free + bound) < bound

    def _request(self, strategy: Strategy, examples: list[Example], aim: str, constrain: bool) -> _Request:
        language, texts = self.intake.language, tuple(example.text for example in examples)
        original = examples[0].program if strategy is EQUIVALENT else None
        rules = self._grammar(original) if constrain and self.model.takes_grammar else None
        prompt = program_prompt(language, strategy, texts, "" if original else aim, rules)
        return _Request(prompt, strategy, original, time.monotonic())

    def _take(self, request: _Request, reply: Reply) -> tuple[int, int]:
        exchange = Exchange(self.intake.language.name, request.strategy.name, reply, request.original)
        self.record(exchange)
        on_topic, new = self.intake.take(exchange)
        counts = self._yields[request.prompt.grammar is not None]
        counts[:] = counts[0] + bool(on_topic if self.intake.focus else new), counts[1] + 1
        return on_topic, new

    def _grammar(self, original: Program | None) -> str | None:
        gates = self.intake.focus.gates if self.intake.focus else frozenset()
        if original is None:
            fewest = min((GATES[name].num_qubits for name in gates if grammar.can_spell(name)), default=0)
            return self.intake.language.grammar(self.rng.randint(max(2, fewest), 4), self.rng.randint(0, 2), gates)
        fits = 0 < original.num_qubits <= grammar.MOST_QUBITS and not original.bindings
        return self.intake.language.grammar(original.num_qubits, len(original.result_bits), gates) if fits else None

    def _choose_aim(self, focus: Focus) -> str:
        """Every candidate meets the same examples. The programs of these trials are kept like any others."""
        scores = {candidate: [0, 0] for candidate in self._candidates(focus)}
        for trial in range(TRIALS):
            examples = self.intake.examples.draw(self.rng, 1)
            for candidate, score in scores.items():
                request = self._request(NEW, examples, candidate, constrain=trial % 2 == 0)
                with contextlib.suppress(Rejected):
                    on_topic, new = self._take(request, self._ask(request.prompt))
                    score[:] = score[0] + on_topic, score[1] + new
        return max(scores, key=scores.__getitem__)

    def _candidates(self, focus: Focus) -> Iterator[str]:
        """The text's own opening, and the model's summaries; a long text gets one for each of its passages."""
        hint = self._usage_hint(focus)
        yield hint or f"Exercise this: {_shortened(focus.text)}"
        passages = [focus.text[start : start + LONGEST_PASSAGE] for start in range(0, len(focus.text), LONGEST_PASSAGE)]
        passages = self.rng.sample(passages, min(len(passages), MOST_PASSAGES))
        for passage in passages * CONDENSED_CANDIDATES if len(passages) == 1 else passages:
            if summary := self._condense(passage):
                yield f"{summary} {hint}".strip()

    def _condense(self, passage: str) -> str:
        while True:
            try:
                reply = self._ask(condensing_prompt(self.intake.language, passage))
            except TooLong:
                passage = passage[: len(passage) // 2]
            except Rejected:
                return ""
            else:
                self.record(Exchange(self.intake.language.name, CONDENSE, reply))
                return "" if reply.refused else _shortened(reply.text.partition("```")[0])

    def _usage_hint(self, focus: Focus) -> str:
        """How the language spells the gates in focus, which documentation seldom shows."""
        lines = []
        for spec in [GATES[name] for name in sorted(focus.gates) if grammar.can_spell(name)][:5]:
            gate = Gate(spec.name, tuple(range(spec.num_qubits)), (0.5,) * len(spec.params))
            if text := self.intake.language.write(Program.of(spec.num_qubits, [gate])):
                lines.append(f"`{text.strip().splitlines()[-1]}`")
        return f"Use {', '.join(sorted(focus.gates)[:10])} several times, as in {', '.join(lines)}." if lines else ""

    def _ask(self, prompt: Prompt) -> Reply:
        """Waits for as long as the endpoint is unavailable. Raises `Rejected`."""
        wait = FIRST_WAIT
        while not self.stop.is_set():
            try:
                reply = self.budget.ask(self.model, prompt)
            except OverBudget:
                raise Stopped("the token budget is spent") from None
            except Unavailable as error:
                if self.stop.is_set():
                    break
                self.trouble = self._note_failure(error)
                self.stop.wait(max(wait, min(error.wait or 0, LONGEST_ASKED_WAIT)))
                wait = min(2 * wait, LONGEST_WAIT)
                continue
            except Rejected as error:
                self._note_failure(error)
                self._rejections += 1
                if self._rejections >= MOST_REJECTIONS_IN_A_ROW:
                    raise UsageError(f"the endpoint rejected {self._rejections} requests in a row: {error}") from None
                raise
            self.trouble, self._rejections = "", 0
            self.intake.spend(reply)
            return reply
        raise Stopped

    def _note_failure(self, error: Exception) -> str:
        self.intake.counts["failed_requests"] += 1
        self.last_failure = str(error)
        return self.last_failure


def _shortened(text: str) -> str:
    """On one line, and cut at the end of a sentence where there is one."""
    line = " ".join(text.split())
    return line if len(line) <= LONGEST_AIM else "".join(line[:LONGEST_AIM].rpartition(". ")[:2]) or line[:LONGEST_AIM]
