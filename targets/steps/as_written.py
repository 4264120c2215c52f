"""Another compiler's export, as an importer's input. Its meaning is what qfuzz's own reader makes of it.

A case holds the whole text beside that program. When reduction takes operations out of the program, their statements
are left out of the text, so the importer still sees the exporter's own words.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator

from qfuzz.program import qasm
from qfuzz.program.form import Program
from qfuzz.program.qasm import Construct
from qfuzz.program.qasm.vocabulary import GATE_NAMES
from qfuzz.targets.compiler import Declined

_COMMENT = re.compile(r"//[^\n]*")
_DECLARATION = re.compile(r"\s*(OPENQASM|include|qreg|creg|qubit|bit|gate|opaque|input)\b")
_DEFINED = re.compile(r"\b(?:gate|opaque)\s+(\w+)")
_CALLED = re.compile(r"(?:^|[;{})@])\s*([A-Za-z]\w*)(?=[ (])")
# An importer documents that it lacks some of these, so text with one of them tells nothing about it.
_CONSTRUCTS = {
    Construct.BARRIER: r"\bbarrier\b",
    Construct.BARRIER_IN_GATE: r"\bgate\b[^}]*\bbarrier\b",
    Construct.OPAQUE: r"\bopaque\b",
    Construct.CONDITIONAL_MEASURE: r"\bif\b[^;]*\b(measure|reset)\b",
    Construct.BIT_CONDITION: r"\bif\s*\([^)]*\[",
    Construct.BLOCKS: r"\bif\b[^;]*\{",
    Construct.LOOPS: r"\b(for|while)\b",
    Construct.SWITCH: r"\bswitch\b",
    Construct.BOX: r"\bbox\b",
    Construct.DELAY: r"\bdelay\b",
    Construct.MODIFIERS: r"@",
    Construct.GPHASE: r"\bgphase\b",
    Construct.INPUT: r"\binput\b",
    Construct.CLASSICAL: r"&|\||!=|\b(bool|uint|int)\b",
    Construct.FUNCTIONS: r"\b(sin|cos|tan|exp|ln|log|sqrt)\b",
    Construct.POWERS: r"\^|\*\*",
}


@functools.lru_cache(maxsize=128)
def meaning_of(text: str) -> Program:
    """Raises `Declined` for text that breaks the specification, which is its exporter's fault."""
    try:
        return qasm.read_text(text, strict=True)
    except qasm.QasmError as error:
        raise Declined(f"the text is no OpenQASM that qfuzz can vouch for: {error}") from error


def _statements(text: str) -> Iterator[str]:
    """Those of the top level, each with the space and comments before it."""
    start = depth = 0
    for mark in re.finditer(r"//[^\n]*|[{};]", text):
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        if not depth and mark[0] in ";}" and not re.match(r"\s*else\b", text[mark.end() :]):
            yield text[start : mark.end()]
            start = mark.end()


def _cut_to(program: Program, text: str) -> str:
    kept, declarations, at = [], "", 0
    for statement in _statements(text):
        if _DECLARATION.match(_COMMENT.sub("", statement)):
            declarations += statement
        elif (ops := meaning_of(declarations + statement).body) == program.body[at : at + len(ops)]:
            at += len(ops)
        else:
            continue
        kept.append(statement)
    for place in reversed(range(len(kept))):  # the definitions that nothing calls any more
        if (defined := _DEFINED.search(kept[place])) and not re.search(
            rf"\b{defined[1]}\b", "".join(kept[place + 1 :])
        ):
            del kept[place]
    return "".join(kept) + "\n"


def text_for(program: Program, text: object, version: int, dialect: qasm.Dialect) -> str:
    """Raises `Declined` unless it means this very program, and keeps to what the importer says that it reads."""
    if not isinstance(text, str):
        raise Declined("the export is no text")
    if meaning_of(text) != program and meaning_of(text := _cut_to(program, text)) != program:
        raise Declined("the program is no part of the text")
    bare, language = _COMMENT.sub("", text), dialect.version2 if version == 2 else dialect.version3
    if language is None or not re.match(rf"\s*OPENQASM {version}\b", bare):
        raise Declined("the importer reads another version")
    undefined = set(_CALLED.findall(bare)).intersection(GATE_NAMES) - {*_DEFINED.findall(bare), "U", "CX"}
    lacking = (pattern for construct, pattern in _CONSTRUCTS.items() if construct not in language.constructs)
    is_own_library = not {"qelib1.inc", "stdgates.inc"}.issuperset(re.findall(r'include\s*"(.*?)"', bare))
    if is_own_library or undefined - language.gates or any(re.search(pattern, bare) for pattern in lacking):
        raise Declined("the text keeps to a convention that the importer does not share")
    names = qasm.declared_names(program, version)
    wires = {name for name, _ in names.qubits + names.bits}
    if wires != {register.name for register in program.qregs + program.cregs} or program.bindings or "$" in bare:
        raise Declined("the layout after an import goes by plain names")
    return text
