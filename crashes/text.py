"""Keeps words from compilers and users as plain text, wherever they are shown."""

from __future__ import annotations

import os
import re

from qfuzz.targets.masking import mask


def printable(text: str) -> str:
    """Without control characters, which a terminal would obey."""
    return "".join(
        letter if letter.isprintable() or letter == "\n" else " " if letter.isspace() else "?" for letter in text
    )


def one_line(text: str, longest: int = 200) -> str:
    line = " ".join(printable(text).split())
    return line if len(line) <= longest else line[: longest - 1] + "…"


def first_lines(text: str, most: int) -> str:
    """A cut is marked, or the rest would pass for a whole circuit."""
    lines = text.splitlines()
    return text if len(lines) <= most else "\n".join([*lines[:most], "…"])


def without_local_paths(text: str, *folders: str) -> str:
    """Fit to publish: with no secret, and no path of the installation, the home, the current folder or `folders`."""
    text = re.sub(r"""(?<![^\s"'=@(<>`])[^\s"'=@(<>`]*/site-packages/""", "", mask(text))
    short = {os.path.expanduser("~"): "~", **dict.fromkeys((*folders, os.getcwd()), ".")}
    short |= {os.path.realpath(folder): sign for folder, sign in short.items() if folder}
    for folder in sorted(short, key=len, reverse=True):
        if folder.strip("/"):
            text = re.sub(rf"(?<![\w.~-]){re.escape(folder.rstrip('/'))}(?![\w-]|\.\w)", short[folder], text)
    return text


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _longer_than_any_run(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def code_span(text: str) -> str:
    """Markdown that shows the text as it is, within a line."""
    line = one_line(text, 300) or " "
    ticks, padding = _longer_than_any_run(line, 1), " " * ("`" in line)
    return f"{ticks}{padding}{line}{padding}{ticks}"


def code_block(text: str, language: str = "text") -> str:
    fence = _longer_than_any_run(text, 3)
    return f"{fence}{language}\n{printable(text).rstrip()}\n{fence}"
