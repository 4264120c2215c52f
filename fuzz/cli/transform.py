"""`qfuzz transform`."""

from __future__ import annotations

import itertools
import random
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from qfuzz.cli import file_flags, flags
from qfuzz.program.errors import UsageError
from qfuzz.program.saving import save_files

if TYPE_CHECKING:
    from qfuzz.program.form import Program
    from qfuzz.transforms.base import Transform
    from qfuzz.transforms.chain import FollowUp

MOST_FOLLOW_UPS = 10_000
MOST_OPERATIONS = 20_000
MOST_MISSES = 25  # draws in a row that give nothing new


def transform(
    file: Annotated[Path, Argument(metavar="FILE", help="An OpenQASM 2 or 3 program.")],
    names: Annotated[
        list[str] | None,
        Option("--transform", metavar="NAME", help="Use only this one or this family. May be repeated."),
    ] = None,
    count: Annotated[int, Option(min=1, max=MOST_FOLLOW_UPS, help="How many different follow-ups.")] = 1,
    seed: Annotated[int | None, Option(help="By default a random one.")] = None,
    to: Annotated[Path | None, Option(metavar="DIR", help="Write files into this folder instead of printing.")] = None,
    force: file_flags.Force = False,
    as_json: flags.Json = False,
) -> None:
    """Write follow-ups of a program as OpenQASM 3, each with its chain and its relation to the program."""
    among, source = _chosen(names or []), _read(file)
    seed = random.randrange(1 << 32) if seed is None else seed
    rows = list(itertools.islice(_follow_ups(source, among, seed), count))
    if not rows:
        needs = "; ".join(f"{each.name} needs: {each.precondition}" for each in among)
        raise UsageError(f"no follow-up of {file} could be made and written as OpenQASM. {needs}")
    if len(rows) < count:
        print(f"qfuzz: only {len(rows)} of {count} different follow-ups were found", file=sys.stderr)
    if to is not None:
        texts = {f"{file.stem}-{number:0{len(str(count))}}.qasm": row["qasm"] for number, row in enumerate(rows, 1)}
        for row, path in zip(rows, save_files(to, texts, force=force), strict=True):
            row["file"] = str(path)
    if as_json:
        flags.print_json(rows)
    else:
        print(*(row.get("file") or row["qasm"] for row in rows), sep="\n")


def _chosen(names: list[str]) -> list[Transform]:
    from qfuzz.transforms.registry import meant_by

    chosen = {name: [each for each in meant_by(name) if each.rewrite] for name in names}
    for name, members in chosen.items():
        if not members:
            raise UsageError(f"{name} changes a compiler's settings, not the program; `qfuzz run` applies it")
    return list({each.name: each for members in chosen.values() for each in members}.values())


def _read(file: Path) -> Program:
    from qfuzz.files.loading import printable
    from qfuzz.program import qasm
    from qfuzz.program.walk import count_ops

    try:
        readings = qasm.read_both_ways(file)
    except qasm.QasmError as error:
        raise UsageError(str(error)) from error
    for note in readings.notes:
        print(f"qfuzz: {printable(note)}", file=sys.stderr)
    if count_ops(source := readings.qiskit) > MOST_OPERATIONS:
        raise UsageError(f"{file} has {count_ops(source):,} operations; the limit is {MOST_OPERATIONS:,}")
    return source


def _follow_ups(source: Program, among: list[Transform], seed: int) -> Iterator[dict[str, Any]]:
    from qfuzz.program import qasm
    from qfuzz.program.features import EVERYTHING, Feature
    from qfuzz.transforms.chain import draw_follow_up

    profile = replace(EVERYTHING, features=frozenset(Feature))
    rng, seen, misses = random.Random(seed), set(), 0
    while misses < MOST_MISSES:
        follow_up, misses = draw_follow_up(source, rng, profile, among), misses + 1
        try:
            text = follow_up and qasm.write(follow_up.program, 3)
        except qasm.Unwritable:
            continue
        if follow_up and text and text not in seen:
            seen.add(text)
            misses = 0
            yield _described(follow_up, text, seed)


def _described(follow_up: FollowUp, text: str, seed: int) -> dict[str, Any]:
    from qfuzz.oracles.limits import Undecided
    from qfuzz.program import qasm
    from qfuzz.worker.metamorphic import broken_relation

    chain, program, unchecked = " → ".join(follow_up.names), follow_up.program, None
    try:
        if problem := broken_relation(follow_up):
            raise UsageError(f"{chain} made a wrong follow-up with --seed {seed}: {problem}")
    except Undecided as reason:
        unchecked = str(reason)
    declared = qasm.declared_names(program, 3).symbols
    own = follow_up.source.bindings[0] if follow_up.source.bindings else {}
    bind = {declared[name]: program.bindings[0][name] for name in declared if name not in own}
    relation = follow_up.relation.describe()
    notes = [f"chain: {chain} (seed {seed})", f"relation: {relation}"]
    notes += ["bind: " + ", ".join(f"{name} = {value!r}" for name, value in bind.items())] * bool(bind)
    notes += [f"not checked: {unchecked}"] * bool(unchecked)
    header = "".join(f"// {' '.join(note.split())}\n" for note in notes)
    return {
        "chain": follow_up.names,
        "seed": seed,
        "relation": {"summary": relation, **vars(follow_up.relation)},
        "bind": bind,
        "checked": unchecked is None,
        "qasm": header + text,
    }


COMMANDS = {"transform": transform}
