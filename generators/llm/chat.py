"""What passes between the loop and a model."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class Prompt:
    """`turns` alternate between the user and the model. There is no system turn, which some models refuse."""

    turns: tuple[str, ...]
    grammar: str | None = None


@dataclass(frozen=True)
class Reply:
    text: str
    prompt_tokens: int = 0
    reply_tokens: int = 0
    cut_off: bool = False
    refused: bool = False


class Unavailable(Exception):
    """The same request may work later: after `wait` seconds, where the server says so."""

    def __init__(self, cause: str, wait: float | None = None, *, garbled: bool = False) -> None:
        super().__init__(cause)
        self.wait, self.garbled = wait, garbled


class Rejected(Exception):
    """The server will not take this request, but may take another."""


class TooLong(Rejected):
    pass


class Model(Protocol):
    @property
    def takes_grammar(self) -> bool: ...

    def ask(self, prompt: Prompt, most_tokens: int | None = None) -> Reply:
        """Raises `Unavailable`, `Rejected`, or `UsageError` where no request will work."""
