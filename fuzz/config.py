"""Settings from `qfuzz.toml`, or from `[tool.qfuzz]` in `pyproject.toml`. Each key is the name of a flag."""

from __future__ import annotations

import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from qfuzz.campaign.options import parse_duration, unknown_name
from qfuzz.program.errors import UsageError

OWN_FILE, PROJECT_FILE = Path("qfuzz.toml"), Path("pyproject.toml")


@dataclass(frozen=True)
class Shape:
    wanted: str
    fits: Callable[[Any], bool]


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and bool(value.strip()) and "\0" not in value


TEXT = Shape("text in quotes", _is_text)
TEXTS = Shape(
    'text, or a list such as ["a", "b"]', lambda value: all(map(_is_text, value if type(value) is list else [value]))
)
WORDS = Shape(TEXTS.wanted, TEXTS.fits)  # the flag takes them with commas between
DURATION = Shape('a duration such as "10m"', lambda value: type(value) in (str, int, float))
INTEGER = Shape("a whole number, without quotes", lambda value: type(value) is int)
COUNT = Shape("a whole number from 1 up, without quotes", lambda value: type(value) is int and value > 0)
SWITCH = Shape("true or false, without quotes", lambda value: type(value) is bool)

_SHARED = {
    **dict.fromkeys(("pass", "generator", "fail-on"), TEXTS),
    **dict.fromkeys(("time", "timeout"), DURATION),
    **dict.fromkeys(("programs", "jobs"), COUNT),
    **dict.fromkeys(("baseline", "junit", "summary", "contract"), TEXT),
    **dict.fromkeys(("cmd-gates", "cmd-features"), WORDS),
    "seed": INTEGER,
    "cmd-qasm": Shape("2 or 3", lambda value: type(value) is int and value in (2, 3)),
}
KEYS = {
    **_SHARED,
    **dict.fromkeys(("out", "cluster", "llm-url", "llm-model", "llm-language", "llm-replay", "focus"), TEXT),
    **dict.fromkeys(("deterministic", "unguided"), SWITCH),
    "target": TEXTS,
    "llm-tokens": COUNT,
}
REGRESS_KEYS = {**_SHARED, **dict.fromkeys(("old", "new", "out"), TEXT)}


@dataclass(frozen=True)
class Settings:
    """`regress` has the shared keys of the top level, and over them those of its own table."""

    source: Path | None
    run: Mapping[str, Any]
    regress: Mapping[str, Any]


def load_settings(option: str | None = None) -> Settings:
    """`option` is a file or `none`; by default the first of the two files that the current folder has."""
    path = Path(option) if option else OWN_FILE if OWN_FILE.exists() else PROJECT_FILE
    table = None if option == "none" or not (option or path.exists()) else _table_in(path, named=bool(option))
    if table is None:
        return Settings(None, {}, {})
    own = table.pop("regress", {})
    if not isinstance(own, dict):
        raise UsageError(f"{path}: regress must be a table, with keys such as old and new")
    run = _checked(table, KEYS, f"{path}")
    shared = {key: value for key, value in run.items() if key in _SHARED}
    return Settings(path, run, shared | _checked(own, REGRESS_KEYS, f"{path}, under regress"))


def _table_in(path: Path, named: bool) -> dict[str, Any] | None:
    from qfuzz.program.qasm import QasmError, read_source

    try:
        text = read_source(path)
        if path == PROJECT_FILE and not named and "qfuzz" not in text:
            return None  # a fault in it is not qfuzz's to report
        document = tomllib.loads(text)
    except (QasmError, tomllib.TOMLDecodeError) as error:
        raise UsageError(f"cannot read the settings in {path}: {error}") from error
    tools = document.get("tool")
    table = tools.get("qfuzz") if isinstance(tools, dict) else None
    if table is not None and not isinstance(table, dict):
        raise UsageError(f"{path}: tool.qfuzz must be a table, under the line [tool.qfuzz]")
    if path.name == PROJECT_FILE.name:
        if table is None and named:
            raise UsageError(f"{path} has no [tool.qfuzz] table")
        return table
    return table if table is not None and document.keys() == {"tool"} else document


def _checked(table: Mapping[str, Any], shapes: Mapping[str, Shape], where: str) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for spelled, value in table.items():
        key = spelled.replace("_", "-")
        if key not in shapes:
            known = [*shapes, "regress"] if shapes is KEYS else shapes
            fix = "it belongs under [regress]" if key in REGRESS_KEYS else f"the keys are {', '.join(sorted(known))}"
            raise UsageError(f"{where}: {unknown_name('key', spelled, known, fix)}")
        shape = shapes[key]
        if key in values:
            raise UsageError(f"{where}: {key} is set twice")
        if not shape.fits(value):
            raise UsageError(f"{where}: {spelled} must be {shape.wanted}, not {value!r}")
        if shape is DURATION:
            parse_duration(value := str(value), f"{where}: {spelled} =")
        elif shape is TEXTS and isinstance(value, str):
            value = [value]
        elif shape is WORDS and isinstance(value, list):
            value = ",".join(value)
        values[key] = value
    return values
