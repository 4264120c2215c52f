"""What reading and writing raise."""

from __future__ import annotations

_LONGEST_CAUSE = 300


class QasmError(ValueError):
    """The text is not valid OpenQASM. `line` counts from 1, and is 0 where the fault is the whole file's."""

    def __init__(self, name: str, line: int, cause: str) -> None:
        cause = cause if len(cause) <= _LONGEST_CAUSE else cause[:_LONGEST_CAUSE] + "…"
        super().__init__(name, line, cause)
        self.name, self.line, self.cause = name, line, cause

    def __str__(self) -> str:
        text = f"{self.name}:{self.line}: {self.cause}" if self.line else f"{self.name}: {self.cause}"
        return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


class QasmUnsupported(QasmError):
    """The text may be valid, but it is past a limit or uses a construct that the neutral form cannot hold."""


class Unwritable(ValueError):
    """This version or dialect of OpenQASM cannot say what the program means."""


class Invalid(Exception):
    """Becomes a `QasmError` at this token, or else at the statement being read."""

    def __init__(self, cause: str, position: int | None = None) -> None:
        super().__init__(cause)
        self.cause, self.position = cause, position


class Unsupported(Invalid):
    """Becomes a `QasmUnsupported`."""


def unsupported(construct: str, position: int | None = None) -> Unsupported:
    return Unsupported(f"{construct} is not supported", position)


def past_limit(what: str, limit: int, position: int | None = None) -> Unsupported:
    return Unsupported(f"past the limit of {limit:,} {what}", position)
