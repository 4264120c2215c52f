"""Gets programs out of a reply: finds the code, then drops faulty statements until the rest is read."""

from __future__ import annotations

import re
import textwrap
import time
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from qfuzz.program.form import Program

MOST_SECONDS = 30.0  # after which no further attempt starts on one reply
MOST_SOURCES = 4
_REASONING = re.compile(r"\A.*</think>|<think>.*", re.DOTALL)  # some chat templates hold the opening tag themselves
_FENCE = re.compile(r"```+(?:[ \t]*[\w+.-]*[ \t]*(?:\n|\Z))?")


@dataclass(frozen=True)
class Reading:
    """`line` counts from 1, and is None where no one statement is at fault.

    `unheld` says that there was a circuit which the neutral form cannot hold. `crashes` are the SDK's errors that can
    be no finding. `cases` are for the campaign to judge: the other errors, and the passes that the source itself ran.
    """

    programs: Sequence[Program] = ()
    error: str | None = None
    line: int | None = None
    crashes: Sequence[str] = ()
    unheld: bool = False
    cases: Sequence[Hashable] = ()


class Language(Protocol):
    name: str
    title: str
    fence: str
    advice: str
    attempts: int

    def write(self, program: Program) -> str | None:
        """As an example for the model; None where the language cannot say it."""

    def grammar(self, num_qubits: int, num_bits: int, gates: frozenset[str]) -> str | None:
        """Of plain, valid programs on these wires, which may use these gates too."""

    def sources(self, blocks: list[str]) -> list[str]:
        """The separate programs in a reply's code blocks."""

    def read(self, source: str) -> Reading: ...

    def mend(self, source: str, reading: Reading) -> str | None:
        """A source that is nearer to being valid, or None."""


@dataclass
class Salvaged:
    """`sources` gave the programs. `crashes` maps each message to the source that drew it."""

    programs: list[Program] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    crashes: dict[str, str] = field(default_factory=dict)
    cases: list[Hashable] = field(default_factory=list)
    unheld: bool = False
    mended: bool = False


def without_reasoning(text: str) -> str:
    return _REASONING.sub("", text)


def code_blocks(text: str) -> list[str]:
    """The fenced blocks, of which the last may lack its end; or else the whole text."""
    parts = _FENCE.split(without_reasoning(text).replace("\r", ""))
    return [textwrap.dedent(part) for part in parts[1::2] if part.strip()] or [textwrap.dedent(parts[0])]


def salvage(text: str, language: Language) -> Salvaged:
    result, deadline = Salvaged(), time.monotonic() + MOST_SECONDS
    for source in language.sources(code_blocks(text))[:MOST_SOURCES]:
        best, best_source = Reading(), source
        for _ in range(language.attempts):
            reading = language.read(source)
            result.crashes.update(dict.fromkeys(reading.crashes, source))
            result.cases += [case for case in reading.cases if case not in result.cases]
            result.unheld |= reading.unheld
            if reading.programs:
                best, best_source = reading, source
            if reading.error is None:
                break
            result.mended = True
            if time.monotonic() > deadline or (mended := language.mend(source, reading)) is None:
                break
            source = mended
        if best.programs:
            result.programs += best.programs
            result.sources.append(best_source)
    return result
