"""Settings from `qfuzz.toml`, or from `[tool.qfuzz]` in `pyproject.toml`. Each key is the name of a flag."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from qfuzz.program.errors import UsageError

OWN_FILE, PROJECT_FILE = Path("qfuzz.toml"), Path("pyproject.toml")


@dataclass(frozen=True)
class Settings:
    """`regress` has the shared keys of the top level, and over them those of its own table.

    A file is `named` if the user chose it, and otherwise was only found in the current folder.
    """

    source: Path | None
    run: Mapping[str, Any]
    regress: Mapping[str, Any]
    named: bool = False


def load_settings(option: str | None = None) -> Settings:
    """`option` is a file or `none`; by default the first of the two files that the current folder has."""
    path = Path(option) if option else OWN_FILE if OWN_FILE.exists() else PROJECT_FILE
    table = None if option == "none" or not (option or path.exists()) else _table_in(path, named=bool(option))
    if table is None:
        return Settings(None, {}, {})
    from qfuzz.config_keys import RegressKeys, RunKeys, SharedKeys, checked, keys_of  # pydantic is slow to import

    own = table.pop("regress", {})
    if not isinstance(own, dict):
        raise UsageError(f"{path}: regress must be a table, with keys such as old and new")
    run = checked(table, RunKeys, f"{path}")
    shared = {key: value for key, value in run.items() if key in keys_of(SharedKeys)}
    return Settings(path, run, shared | checked(own, RegressKeys, f"{path}, under regress"), bool(option))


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
