"""The forms in which programs are written out: OpenQASM, or Python for one SDK."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from qfuzz.crashes.reproducer.standalone import gather
from qfuzz.program import qasm
from qfuzz.program.errors import UsageError, unknown_name
from qfuzz.program.features import EVERYTHING, Feature, Profile
from qfuzz.program.form import Program
from qfuzz.program.qasm import Construct
from qfuzz.targets.compiler import Declined
from qfuzz.targets.host.answers import Evaluated, Raised
from qfuzz.targets.registry import compiler_classes, compiler_names
from qfuzz.targets.target import Target

_VERSIONS = {"qasm2": 2, "qasm3": 3}
# Each is standard text that Qiskit also imports without options.
_PORTABLE = {2: qasm.STANDARD, 3: qasm.QISKIT}
# Asking generators for less keeps their long programs, which nearly all hold something that would be unwritable.
_NEEDED_FOR = {
    Construct.INPUT: {Feature.SYMBOLS},
    Construct.SWITCH: {Feature.SWITCH},
    Construct.CLASSICAL: {Feature.ASSIGN, Feature.VARIABLES, Feature.EXPRESSIONS},
    Construct.LOOPS: {Feature.WHILE, Feature.REPEAT_UNTIL, Feature.BREAK},
    Construct.BLOCKS: {Feature.ELSE, Feature.NESTED_CONTROL},
}


@dataclass(frozen=True)
class Format:
    """`write` takes a program and a line to head it with, and raises `qasm.Unwritable`."""

    name: str
    suffix: str
    profile: Profile
    write: Callable[[Program, str], str]


@contextlib.contextmanager
def open_format(name: str, dialect: str | None = None) -> Iterator[Format]:
    aliases = {package: kind.name for kind in compiler_classes() for package in kind.packages[:1]} | {"qasm": "qasm2"}
    name = aliases.get(name.lower(), name.lower())
    if name in _VERSIONS:
        yield _openqasm(name, dialect)
    elif name not in compiler_names():
        known = [*_VERSIONS, *compiler_names()]
        raise unknown_name("format", name, known, f"use {', '.join(known)}")
    elif dialect is not None:
        raise UsageError("--dialect needs --format qasm2 or qasm3")
    else:
        with Target(name) as target:
            yield Format(name, ".py", target.compiler.profile, lambda program, title: _script(target, program, title))


def _openqasm(name: str, dialect_name: str | None) -> Format:
    version = _VERSIONS[name]
    dialects = {"standard": qasm.STANDARD} | {kind.name: kind.dialect for kind in compiler_classes() if kind.dialect}
    if dialect_name is not None and dialect_name not in dialects:
        raise unknown_name("dialect", dialect_name, dialects, f"use {', '.join(dialects)}")
    dialect = dialects[dialect_name] if dialect_name else _PORTABLE[version]
    language = dialect.version2 if version == 2 else dialect.version3
    if language is None:
        raise UsageError(f"{dialect.name} does not read OpenQASM {version}; use another --format or --dialect")
    lacking = [features for construct, features in _NEEDED_FOR.items() if construct not in language.constructs]

    def write(program: Program, title: str) -> str:
        header, _, rest = qasm.write(program, version, dialect=dialect).partition("\n")
        return f"{header}\n// {title}\n{rest}"

    return Format(
        name, ".qasm", replace(EVERYTHING, name=name, features=EVERYTHING.features.difference(*lacking)), write
    )


def _script(target: Target, program: Program, title: str) -> str:
    try:
        body = target.render(program).strip("\n")
    except Declined as reason:
        raise qasm.Unwritable(f"{target.compiler.title} cannot express it: {reason}") from reason
    if not isinstance(answer := target.evaluate(body), Evaluated):
        cause = answer.message if isinstance(answer, Raised) else "it crashes or hangs"
        raise qasm.Unwritable(f"{target.compiler.title} does not build it: {cause}")
    if program.bindings:
        body += f"\n\n# Values at which every angle is defined.\nvalues = {dict(program.bindings[0])!r}"
    imports, copies = gather(body, [target.toolkit], target.imports, target.folders)
    head = "\n".join([f"# {title}", *imports])
    return ("\n\n\n" if copies else "\n\n").join([head, *copies, body]) + "\n"
