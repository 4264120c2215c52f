"""The error for a name that the user may have misspelt."""

from __future__ import annotations

import difflib
from collections.abc import Iterable

from qfuzz.program.errors import UsageError


def unknown_name(what: str, name: str, known: Iterable[str], fix: str) -> UsageError:
    by_lower_case = {option.lower(): option for option in known}
    close = difflib.get_close_matches(name.lower(), by_lower_case, n=1)
    return UsageError(
        f"unknown {what} {name!r}; " + (f"did you mean {by_lower_case[close[0]]!r}? " if close else "") + fix
    )
