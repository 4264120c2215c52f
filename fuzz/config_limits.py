"""What a settings file may not do, since it may be a stranger's: reach outside its own folder, or spend a key."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import Any

from qfuzz.config import Settings
from qfuzz.program.errors import UsageError

_TARGET_KEYS = ("target", "reference", "old", "new")
_THIS_MACHINE = re.compile(r"(\w+://)?(localhost|127\.0\.0\.1|\[::1\]):\d+")
_PLAIN_ARGUMENT = re.compile(r"(--?[\w-]+=?)?(\{in\}|\{out\})|--?[A-Za-z][\w-]*(=[\w,]+)?|\d+")


def within_limits(settings: Settings, key: str, value: Any) -> Any:
    """The value, unless it needs the user's own word: a flag, or for most keys the file's name after `--settings`."""
    assert settings.source is not None
    if key == "focus" and os.path.exists(value) and not _is_ordinary_file(settings.source, value):
        raise UsageError(
            f"{settings.source}: focus may not name a hidden file or one outside its folder, since the text is sent "
            f"to the model; pass --focus {value} if you mean it"
        )
    if not settings.named and (objection := _objection(settings, settings.source, key, value)):
        raise UsageError(f"{settings.source}: {objection}; if you trust this file, pass --settings {settings.source}")
    return value


def _objection(settings: Settings, source: Path, key: str, value: Any) -> str | None:
    if key == "cluster" and not _THIS_MACHINE.fullmatch(value):
        return f"cluster names {value}, and a scheduler can run code on this machine"
    if key in ("junit", "summary") and not _is_report_place(source, value):
        return f"{key} would write to {value}, which is outside this folder or no place for a report"
    if key == "out" and "llm-url" in settings.run and _inside(source, value) is None:
        return f"out is outside this folder, and the programs in {value} would be sent to llm-url"
    if key == "generator" and "llm" in value and _spends_the_key(settings):
        return "generator names llm, which would spend OPENAI_API_KEY"
    if key == "method" and value.lower() == "fuzz4all" and _spends_the_key(settings):
        return "method names fuzz4all, which would spend OPENAI_API_KEY"
    for target in ([value] if isinstance(value, str) else value) if key in _TARGET_KEYS else ():
        if not _runs_only_its_own(source, target.strip()):
            return f"{key} would run {target!r}, which is not this folder's own code"
    return None


def _spends_the_key(settings: Settings) -> bool:
    from qfuzz.llm.feed import is_usual_address

    url, asks_a_model = settings.run.get("llm-url"), "llm-replay" not in settings.run
    return asks_a_model and bool(os.environ.get("OPENAI_API_KEY")) and (url is None or is_usual_address(url))


def _inside(source: Path, path: str) -> Path | None:
    """The path from the file's folder, with links followed."""
    folder, place = source.parent.resolve(), Path(os.path.realpath(path))
    return place.relative_to(folder) if place.is_relative_to(folder) else None


def _is_ordinary_file(source: Path, path: str) -> bool:
    place = _inside(source, path)
    return place is not None and not any(part.startswith(".") for part in place.parts)


def _is_report_place(source: Path, path: str) -> bool:
    place = _inside(source, path)
    return place is not None and ".git" not in place.parts and not place.name.startswith(".")


def _runs_only_its_own(source: Path, target: str) -> bool:
    """A folder's own code is what is under test. An installed compiler may be given options, but no text or path."""
    from qfuzz.targets.command.line import INTERPRETERS, split_command

    def is_own(word: str) -> bool:
        path = os.path.expanduser(word)
        return os.path.isfile(path) and _inside(source, path) is not None and not source.samefile(path)

    if not target.startswith("cmd:"):
        python = target.partition("@")[2]
        return not python or is_own(python) or os.path.basename(python).startswith(("python", "pypy"))
    program, *arguments = split_command(target.removeprefix("cmd:"))
    if os.sep in program and is_own(program):
        return True
    if INTERPRETERS.fullmatch(os.path.basename(program)):
        script = next(word for word in arguments if not re.fullmatch(r"-[BIOSmu]|-jar", word))
        options, module = arguments[: arguments.index(script)], script.replace(".", os.sep)
        return any(map(is_own, [f"{module}.py", f"{module}/__main__.py"] if "-m" in options else [script]))
    return all(map(_PLAIN_ARGUMENT.fullmatch, arguments))
