"""A campaign's files of replies and of crashes. They only grow, by one JSON object a line."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from qfuzz.generators.llm.chat import Reply
from qfuzz.generators.llm.intake import Exchange
from qfuzz.oracles.crash import scrub
from qfuzz.program import codec
from qfuzz.program.errors import UsageError
from qfuzz.program.stored import reading

REPLIES, CRASHES = "llm-replies.jsonl", "llm-crashes.jsonl"


def _append(path: Path, entry: dict[str, Any]) -> None:
    if path.is_symlink():  # the folder may be a stranger's
        raise UsageError(f"{path} is a symbolic link, so nothing is written to it")
    with open(path, "ab+") as file:
        if file.tell():
            file.seek(-1, 2)
            if file.read(1) != b"\n":  # a killed run left half a line
                file.write(b"\n")
        file.write(json.dumps(entry).encode() + b"\n")


def _entries(path: Path) -> Iterator[tuple[int, Any]]:
    """Each with its line's number. A line that was cut short is skipped."""
    with open(path, "rb") as file:
        for number, line in enumerate(file, 1):
            try:
                yield number, json.loads(line)
            except ValueError:
                continue


def save_exchange(folder: Path, exchange: Exchange) -> None:
    entry = {"language": exchange.language, "strategy": exchange.strategy, "reply": asdict(exchange.reply)}
    _append(folder / REPLIES, entry | {"equivalent_to": codec.encode(exchange.equivalent_to)})


def load_exchanges(folder: Path) -> list[Exchange]:
    path, exchanges = folder / REPLIES, []
    for number, entry in _entries(path) if path.is_file() else ():
        try:
            reply, original = Reply(**entry["reply"]), entry.get("equivalent_to")
            if not (isinstance(reply.text, str) and isinstance(reply.prompt_tokens + reply.reply_tokens, int)):
                raise TypeError
            original = original and codec.decode_program(original)
            exchanges.append(Exchange(str(entry["language"]), str(entry["strategy"]), reply, original))
        except (LookupError, TypeError, ValueError):
            raise UsageError(f"{path}:{number}: this is not a stored reply") from None
    if not exchanges:
        raise UsageError(f"no stored replies in {folder}; --llm-replay takes a campaign that used --generator llm")
    return exchanges


class Crashes:
    """The SDK's errors in scripts that cannot be held as data: one source for each wording."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / CRASHES
        earlier = _entries(self.path) if self.path.is_file() else ()
        with reading(str(self.path)):
            self._wordings = {scrub(entry["message"]) for _, entry in earlier}

    def __len__(self) -> int:
        return len(self._wordings)

    def keep(self, message: str, source: str) -> None:
        if scrub(message) not in self._wordings:
            self._wordings.add(scrub(message))
            _append(self.path, {"message": message, "source": source})
