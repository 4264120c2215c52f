"""The programs that the model is shown."""

from __future__ import annotations

import random
from collections import deque
from dataclasses import dataclass
from enum import Enum

from qfuzz.generators.llm.salvage import Language
from qfuzz.program.form import Program
from qfuzz.program.walk import count_ops

LONGEST_EXAMPLE = 450  # characters; tokens are the cost, and a model's programs are as long as its examples
MOST_OPERATIONS = 30
SHELF_SIZE = 300


class Shelf(Enum):
    """Each with its share of the draws."""

    ON_TOPIC = 20
    NEW_BEHAVIOUR = 5
    SEED = 4
    WRITTEN = 1


@dataclass(frozen=True)
class Example:
    program: Program
    text: str


class Examples:
    """One thread may add while another draws."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._shelves: dict[Shelf, deque[Program]] = {shelf: deque(maxlen=SHELF_SIZE) for shelf in Shelf}

    def add(self, program: Program, shelf: Shelf) -> None:
        if count_ops(program) <= MOST_OPERATIONS:
            self._shelves[shelf].append(program)

    def draw(self, rng: random.Random, count: int) -> list[Example]:
        """Different ones; fewer than `count` where there are too few that the language can say briefly."""
        stocked = [shelf for shelf, programs in self._shelves.items() if programs]
        # A shelf with few programs gets less than its share, or every prompt would show the same ones.
        weights = [shelf.value * min(len(self._shelves[shelf]), 4) for shelf in stocked]
        drawn: dict[str, Example] = {}
        for shelf in rng.choices(stocked, weights, k=20 * count) if stocked else ():
            program = rng.choice(self._shelves[shelf])
            text = self._language.write(program)
            if text and len(text) <= LONGEST_EXAMPLE:
                drawn[text] = Example(program, text)
            if len(drawn) == count:
                break
        return list(drawn.values())
