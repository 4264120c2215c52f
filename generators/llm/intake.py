"""Turns replies, fresh or stored, into distinct sound programs, and counts what became of them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from qfuzz.generators.llm.chat import Reply
from qfuzz.generators.llm.examples import Examples, Shelf
from qfuzz.generators.llm.focus import Focus
from qfuzz.generators.llm.salvage import Language, salvage
from qfuzz.generators.llm.soundness import is_sound
from qfuzz.program.features import features_of, gate_names
from qfuzz.program.form import Program

MOST_PROGRAMS_IN_A_REPLY = 8
COUNTS = (
    *("prompt_tokens", "reply_tokens", "failed_requests"),
    *("replies", "valid", "unheld", "invalid", "empty", "refused"),  # each reply is one of the last five
    *("cut_off", "valid_as_written", "duplicates", "programs", "on_topic", "cases"),
    *("equivalence_confirmed", "equivalence_refuted", "equivalence_undecided"),
)


@dataclass(frozen=True)
class Exchange:
    """All that is needed to take a reply in again. `equivalent_to` is the model's claim."""

    language: str
    strategy: str
    reply: Reply
    equivalent_to: Program | None = None


@dataclass
class Intake:
    """`deliver` takes an origin and a program or case; `keep_crash` a message and a source. `same` may be undecided."""

    language: Language
    same: Callable[[Program, Program], bool | None]
    deliver: Callable[[str, Any], None]
    keep_crash: Callable[[str, str], None]
    focus: Focus | None = None
    counts: dict[str, int] = field(default_factory=lambda: dict.fromkeys(COUNTS, 0))

    def __post_init__(self) -> None:
        self.examples = Examples(self.language)
        self._seen: set[int] = set()
        self._traits: set[str] = set()

    def continue_from(self, earlier: Mapping[str, int]) -> None:
        self.counts.update({name: earlier.get(name, 0) for name in COUNTS})

    def know(self, program: Program, shelf: Shelf, source: str = "") -> bool:
        """Makes it an example, and any copy of it a duplicate. Says whether it is on topic."""
        self._seen.add(_identity(program))
        on_topic = self.focus is not None and self.focus.covers(program, source)
        self.examples.add(program, Shelf.ON_TOPIC if on_topic else shelf)
        return on_topic

    def spend(self, reply: Reply) -> None:
        self.counts["prompt_tokens"] += reply.prompt_tokens
        self.counts["reply_tokens"] += reply.reply_tokens

    def take(self, exchange: Exchange) -> tuple[int, int]:
        """Says how many new programs it gave: on topic, and in all."""
        counts, reply = self.counts, exchange.reply
        if reply.refused or not reply.text.strip():
            self._count_reply(reply, "refused" if reply.refused else "empty")
            return 0, 0
        found = salvage(reply.text, self.language)
        for message, source in found.crashes.items():
            self.keep_crash(message, source)
        programs = list(filter(is_sound, found.programs))[:MOST_PROGRAMS_IN_A_REPLY]
        self._count_reply(reply, "valid" if programs else "unheld" if found.unheld else "invalid")
        counts["valid_as_written"] += bool(programs) and not found.mended
        on_topic, new = 0, []
        for program in programs:
            if _identity(program) not in self._seen:
                on_topic += self.know(program, self._shelf_for(program), "\n".join(found.sources))
                new.append(program)
        counts["duplicates"] += bool(programs) and not new
        counts["programs"] += len(new)
        counts["on_topic"] += on_topic
        counts["cases"] += len(found.cases)
        for item in (*found.cases, *new):
            self.deliver(f"llm {exchange.strategy} #{counts['replies']}", item)
        if new and exchange.equivalent_to is not None:  # true or not, the program is judged by its own meaning
            verdict = {True: "confirmed", False: "refuted", None: "undecided"}[
                self.same(exchange.equivalent_to, new[-1])
            ]
            counts[f"equivalence_{verdict}"] += 1
        return on_topic, len(new)

    def _count_reply(self, reply: Reply, outcome: str) -> None:
        self.counts["replies"] += 1
        self.counts[outcome] += 1
        self.counts["cut_off"] += reply.cut_off

    def _shelf_for(self, program: Program) -> Shelf:
        unseen = (gate_names(program) | features_of(program)) - self._traits
        self._traits |= unseen
        return Shelf.NEW_BEHAVIOUR if unseen else Shelf.WRITTEN


def _identity(program: Program) -> int:
    """Other names for the registers, or idle wires, make no new program. As text, since -1.0 and -2.0 hash alike."""
    return hash(repr(program.body))
