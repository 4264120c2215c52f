"""What the model is asked. Examples stand as its own earlier answers, which small models follow best."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from qfuzz.generators.llm.chat import Prompt
from qfuzz.generators.llm.salvage import Language


@dataclass(frozen=True)
class Strategy:
    name: str
    examples: int
    share: float
    instruction: str


NEW = Strategy("new", 2, 4, "Write a new program, with other gates than those above.")
MUTATE = Strategy("mutate", 1, 3, "Change that program: replace some gates, qubits and angles, and add a few gates.")
EQUIVALENT = Strategy("equivalent", 1, 1, "Write a program that does exactly the same, but with different gates.")
COMBINE = Strategy("combine", 2, 2, "Combine those two programs into one, on the same qubits.")
STRATEGIES = (NEW, MUTATE, EQUIVALENT, COMBINE)


def program_prompt(
    language: Language, strategy: Strategy, examples: Sequence[str], aim: str = "", grammar: str | None = None
) -> Prompt:
    task = (
        f"Write a short {language.title} program that tests a quantum compiler: at most 5 qubits and 15 operations. "
        f"{language.advice} Answer with one code block, without comments."
    )
    turns: list[str] = []
    for example in examples:
        turns += ["Write another." if turns else task, f"```{language.fence}\n{example.strip()}\n```"]
    turns.append(f"{strategy.instruction if turns else task} {aim}".strip())
    return Prompt(tuple(turns), grammar)


def condensing_prompt(language: Language, text: str) -> Prompt:
    question = (
        f"In at most three sentences and without code, tell a programmer what a short {language.title} program "
        "must contain to exercise what this text describes. Name the gates and the corner cases."
    )
    return Prompt((f"{text}\n\n---\n{question}",), wants_code=False)
