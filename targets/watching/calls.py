"""What is recorded of one call of a pass. Each watched process appends lines of JSON to a file of its own."""

from __future__ import annotations

import heapq
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from qfuzz.targets.host.answers import CircuitOutput


@dataclass(frozen=True)
class Pass:
    """A pass of the SDK names its `entry` in the compiler's tables, with those `options` that the entry may know.

    A user's own has the `file` that defines it, a name of the form module:Name, and the `words` of its contract.
    """

    name: str
    entry: str = ""
    options: dict[str, Any] = field(default_factory=dict)
    file: str = ""
    words: str = ""
    in_script: bool = False  # its file is the program that Python was started with
    installed: bool = False  # its file belongs to an installed package


@dataclass
class PassCall:
    """The first of `passes` was called. Any others are its base class or its members, whose contracts apply too.

    An unchanged circuit has neither `source` nor `output`. With an `excuse`, the output may differ from the input for
    a reason that no contract covers, so a difference is not judged. `words` are contract words that the circuit adds.
    """

    compiler: str
    version: str
    passes: list[Pass]
    number: str = ""
    origin: str = ""  # the line of the script, or the test
    ended: int = 0  # nanoseconds since the epoch
    inner: list[str] = field(default_factory=list)  # the numbers of the calls that it made
    source: CircuitOutput | None = None
    output: CircuitOutput | None = None
    result_bits: int = 0
    symbols: list[str] = field(default_factory=list)
    formulas: list[str] = field(default_factory=list)
    words: str = ""
    excuse: str = ""
    unread: str = ""  # why there is nothing to judge
    raised: str = ""
    problem: str = ""  # "rule: detail", for a call that was checked on the spot

    @property
    def name(self) -> str:
        return self.passes[0].name


def write_call(folder: str, call: PassCall) -> None:
    line = json.dumps(call, default=lambda value: value.item() if hasattr(value, "item") else vars(value))
    with open(os.path.join(folder, f"{os.getpid()}.jsonl"), "a", encoding="utf-8") as file:
        file.write(f"{line}\n")


def read_calls(folder: Path) -> Iterator[PassCall]:
    """In the order in which they ended, so a call comes after those that it made."""
    return heapq.merge(*map(_calls_in, sorted(folder.glob("*.jsonl"))), key=lambda call: call.ended)


def _calls_in(path: Path) -> Iterator[PassCall]:
    with path.open(encoding="utf-8") as file:
        for fields in (json.loads(line) for line in file if line.endswith("\n")):  # a killed process leaves half a line
            circuits = {side: fields[side] and CircuitOutput(**fields[side]) for side in ("source", "output")}
            yield PassCall(**{**fields, **circuits, "passes": [Pass(**one) for one in fields["passes"]]})
