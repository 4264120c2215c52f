"""Seed programs that ship with qfuzz, and their loading."""

from __future__ import annotations

import functools
from pathlib import Path

from qfuzz.program.form import Program
from qfuzz.program.qasm import read_file

SEEDS = Path(__file__).parent / "seeds"


def shipped_files() -> list[Path]:
    return sorted(SEEDS.glob("*.qasm"))


@functools.cache
def _read_shipped() -> tuple[Program, ...]:
    return tuple(map(read_file, shipped_files()))


def shipped() -> list[Program]:
    """The programs in `seeds/`, in the order of their file names. The files are read once."""
    return list(_read_shipped())
