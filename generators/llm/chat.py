"""What passes between the loop and a model."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class Prompt:
    """`turns` alternate between the user and the model. There is no system turn, which some models refuse."""

    turns: tuple[str, ...]
    grammar: str | None = None
    wants_code: bool = True


@dataclass(frozen=True)
class Reply:
    text: str
    prompt_tokens: int = 0
    reply_tokens: int = 0
    cut_off: bool = False
    refused: bool = False


class Unavailable(Exception):
    """The same request may work later: after `wait` seconds, where the server says so.

    `at_stake` is what the request may have cost, where the server took it and its answer was lost.
    """

    def __init__(self, cause: str, wait: float | None = None, *, garbled: bool = False, at_stake: int = 0) -> None:
        super().__init__(cause)
        self.wait, self.garbled, self.at_stake = wait, garbled, at_stake


class OverBudget(Exception):
    """The request could cost more tokens than are left, so it was not sent."""


class Rejected(Exception):
    """The server will not take this request, but may take another."""


class TooLong(Rejected):
    pass


class Model(Protocol):
    @property
    def takes_grammar(self) -> bool: ...

    def ask(self, prompt: Prompt, most_tokens: int | None = None) -> Reply:
        """`most_tokens` is for prompt and reply together.

        Raises `Unavailable`, `Rejected`, `OverBudget`, or `UsageError` where no request will work.
        """
