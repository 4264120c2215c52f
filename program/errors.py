"""The error that a user can mend, and its wording for a name that may be misspelt."""

from __future__ import annotations

import difflib
from collections.abc import Iterable


class UsageError(Exception):
    """Bad input, or a missing or broken part of the set-up. The message is one line, and names the cause."""


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """Empty where no known name is close."""
    by_lower_case = {str(option).lower(): str(option) for option in known}
    close = difflib.get_close_matches(name.lower(), by_lower_case, n=1)
    return f"did you mean {by_lower_case[close[0]]!r}?" if close else ""


def unknown_name(what: str, name: str, known: Iterable[str], fix: str) -> UsageError:
    return UsageError(f"unknown {what} {name!r}; " + f"{did_you_mean(name, known)} {fix}".lstrip())
