"""Copies of the installed compilers with one line changed, each in a Python environment of its own."""

from __future__ import annotations

import difflib
import os
import shutil
import sysconfig
import tomllib
import venv
from dataclasses import dataclass
from pathlib import Path

FAULTS = Path(__file__).parent / "faults"
INSTALLED = Path(sysconfig.get_path("purelib"))
_REPOSITORY_FOLDERS = {"qiskit": "", "cirq": "cirq-core/"}


@dataclass(frozen=True)
class Change:
    """`new` replaces `old`, which the file has once, or first after `after`."""

    file: str
    old: str
    new: str
    after: str = ""

    @property
    def compiler(self) -> str:
        return self.file.partition("/")[0]

    def sources(self) -> tuple[str, str]:
        """The installed text, and the changed one."""
        source = (INSTALLED / self.file).read_text(encoding="utf-8")
        start = source.find(self.after)
        if start < 0 or self.old not in source[start:] or (not self.after and source.count(self.old) > 1):
            raise LookupError(f"{self.file} does not have {self.old!r} once; faults.toml names its releases")
        return source, source[:start] + source[start:].replace(self.old, self.new, 1)

    def diff(self) -> str:
        """As the compiler's repository would give it."""
        old, new = (text.splitlines(keepends=True) for text in self.sources())
        path = _REPOSITORY_FOLDERS[self.compiler] + self.file
        return "".join(difflib.unified_diff(old, new, f"a/{path}", f"b/{path}"))


@dataclass(frozen=True, kw_only=True)
class Fault(Change):
    name: str
    subject: str
    effect: str

    @property
    def script(self) -> Path:
        return FAULTS / f"{self.name}.py"


def load_faults() -> dict[str, Fault]:
    table = tomllib.loads((FAULTS / "faults.toml").read_text(encoding="utf-8"))
    return {name: Fault(name=name, **fields) for name, fields in table.items()}


def make_copy(change: Change, folder: Path) -> Path:
    """Returns the interpreter of a new environment, whose files are links to the installed ones but for the change."""
    venv.create(folder, clear=True, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(folder)}))
    for entry in INSTALLED.iterdir():
        if entry.name == change.compiler:
            shutil.copytree(entry, packages / entry.name, copy_function=_link_or_copy)
        else:
            (packages / entry.name).symlink_to(entry)
    changed = packages / change.file
    # The file goes first: writing to a link would change the installed compiler too.
    for stale in (changed, *changed.parent.glob(f"__pycache__/{changed.stem}.*")):
        stale.unlink()
    changed.write_text(change.sources()[1], encoding="utf-8")
    return folder / "bin" / "python"


def _link_or_copy(source: str, destination: str) -> None:
    try:
        os.link(source, destination)
    except OSError:  # another file system
        shutil.copy2(source, destination)
