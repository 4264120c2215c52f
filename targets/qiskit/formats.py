"""Qiskit's export and import. Exported OpenQASM is judged as text, and imported OpenQASM comes from qfuzz's writer."""

from __future__ import annotations

import random
import re
from dataclasses import replace

from qfuzz.program import form, qasm
from qfuzz.program.expressions import as_equality
from qfuzz.program.features import Feature, features_of
from qfuzz.program.form import Program, per_program, spans
from qfuzz.program.qasm import Construct
from qfuzz.targets.compiler import Declined
from qfuzz.targets.contract import UP_TO_PHASE, Contract
from qfuzz.targets.qiskit.entry import INPUT, ON, Entry, Export, Option, Use, by_definitions
from qfuzz.targets.qiskit.state import RESTRUCTURES, TIMING, Fact

_LEGACY = "custom_instructions=qasm2.LEGACY_CUSTOM_INSTRUCTIONS"
_BEYOND_VERSION_2 = {Feature.ELSE, Feature.SWITCH, Feature.FOR, Feature.WHILE, Feature.BOX, Feature.NESTED_CONTROL}
_SOMETIMES_COMPILED = ((),) * 6 + (("qpy.dump",), ("transpile",), ("QuantumCircuit.decompose",))
_BEYOND_NATIVE_IMPORT = re.compile(r"\bpi\b|^(gate|reset) ", re.MULTILINE)
assert qasm.QISKIT.version3
_NATIVE_DIALECT = replace(
    qasm.QISKIT,
    version3=replace(qasm.QISKIT.version3, constructs=frozenset({Construct.BARRIER, Construct.BLOCK_COMMENTS})),
)


@per_program
def _fits_version_2(program: Program) -> bool:
    """Its only control flow is one operation under a condition on a whole register."""
    registers = {bits for register, bits in spans(program.cregs) if register.kind == "register"}
    return features_of(program).isdisjoint(_BEYOND_VERSION_2) and all(
        len(op.body) == 1 and (as_equality(op.condition) or [()])[0] in registers and op.style % 3 == 0
        for op in program.body
        if isinstance(op, form.If)
    )


def _without_fractional_powers(use: Use) -> None:
    if Feature.FRACTIONAL_POWER in features_of(use.program):
        raise Declined("OpenQASM and Qiskit may take different branches of a fractional power")


def _export_contract(use: Use) -> Contract:
    """An exporter writes out the definitions of the gates that OpenQASM lacks."""
    return UP_TO_PHASE & by_definitions(use)


def _export(use: Use) -> str:
    if use.entry.name == "qasm2.dumps" and not _fits_version_2(use.program):
        raise Declined("OpenQASM 2 has no such control flow")
    if use.entry.name == "qasm2.dumps" and (use.state.has(Fact.PADDED) or Feature.DELAY in features_of(use.program)):
        raise Declined("OpenQASM 2 has no delays")
    _without_fractional_powers(use)
    naming = (
        "" if use.state.has(Fact.UNTOUCHED) else "if exported.layout:\n    exported.barrier()  # names every qubit\n"
    )
    return f"exported = {INPUT}\n{naming}compiled = {use.entry.name}({use.keywords('exported')})"


def _import(use: Use, version: int, dialect: qasm.Dialect, arguments: str = "") -> str:
    _without_fractional_powers(use)
    spelling = use.options.get("spelling")
    try:
        text = qasm.write(use.program, version, spelling=spelling, dialect=dialect)
    except qasm.Unwritable as reason:
        raise Declined(str(reason)) from reason
    if dialect is _NATIVE_DIALECT and _BEYOND_NATIVE_IMPORT.search(text):
        raise Declined("the experimental importer takes built-in gates with literal angles")
    lines = ["text = (", *(f"    {line!r}" for line in text.splitlines(keepends=True)), ")"]
    lines.append(f"compiled = {use.entry.name}({use.keywords('text', arguments)})")
    if use.program.bindings:
        declared = qasm.declared_names(use.program, version, spelling).symbols
        if renamed := {new: old for old, new in declared.items() if new != old}:
            lines.append(f"compiled = with_symbols_renamed(compiled, {renamed!r})")
    return "\n".join(lines)


def _import_version_2(use: Use) -> str:
    if use.options.get("standard_gates_only"):
        return _import(use, 2, qasm.STANDARD)
    return _import(use, 2, qasm.QISKIT, _LEGACY)


def _qpy(use: Use) -> str:
    version = f"version={use.value('version', '')}" if "version" in use.options else ""
    return (
        "file = io.BytesIO()\n"
        f"qpy.dump({use.keywords(INPUT, 'file', version)})\n"
        "compiled = qpy.load(io.BytesIO(file.getvalue()))[0]"
    )


def _draw_spelling(rng: random.Random, use: Use) -> int:
    return rng.randrange(1000)


_SPELLING = Option(_draw_spelling, chance=0.85, keyword=False)
_QPY_VERSIONS = {
    "oldest": "qpy.QPY_COMPATIBILITY_VERSION",
    "previous": "max(qpy.QPY_VERSION - 1, qpy.QPY_COMPATIBILITY_VERSION)",
    "second to last": "max(qpy.QPY_VERSION - 2, qpy.QPY_COMPATIBILITY_VERSION)",
}
_VERSION_3 = Export(
    loose_first=True, reload="with_inputs_renamed(qasm3.loads(compiled), compiled, final_symbols)", physical=True
)

FORMATS = (
    Entry(
        "qpy.dump",
        _qpy,
        "format",
        share=3,
        options={"version": Option(_QPY_VERSIONS, chance=0.3, keyword=False)},
        breaks=TIMING,
        problems="lost_definitions(compiled, circuit)",
        before=((),) * 8 + (("transpile",), ("QuantumCircuit.inverse",)),
        after=((),) * 6 + (("QuantumCircuit.decompose",), ("transpile",)),
    ),
    Entry(
        "qasm2.dumps",
        _export,
        "format",
        share=2,
        contract=_export_contract,
        needs=Fact.BOUND | Fact.NO_STORES,
        before=_SOMETIMES_COMPILED,
        export=Export(loose_first=False, reload=f"qasm2.loads(compiled, {_LEGACY})"),
    ),
    Entry(
        "qasm3.dumps",
        _export,
        "format",
        share=2.5,
        contract=_export_contract,
        options={
            "disable_constants": Option((True,), chance=0.3),
        },
        before=_SOMETIMES_COMPILED,
        export=_VERSION_3,
    ),
    Entry(
        "qasm3.dumps_experimental",
        _export,
        "format",
        contract=_export_contract,
        options={"disable_constants": ON},
        needs=Fact.FLAT | Fact.NO_STORES,
        before=(*_SOMETIMES_COMPILED, ("qpy.dump",)),
        export=_VERSION_3,
        requires="dumps_experimental",
    ),
    Entry(
        "qasm2.loads",
        _import_version_2,
        "format",
        share=1.5,
        contract=UP_TO_PHASE,
        options={"spelling": _SPELLING, "standard_gates_only": Option((True,), chance=0.4, keyword=False)},
        needs=Fact.UNTOUCHED,
        breaks=RESTRUCTURES | Fact.HONEST_NAMES,
    ),
    Entry(
        "qasm3.loads",
        lambda use: _import(use, 3, qasm.QISKIT),
        "format",
        share=1.5,
        contract=UP_TO_PHASE,
        options={"spelling": _SPELLING},
        needs=Fact.UNTOUCHED,
        breaks=RESTRUCTURES | Fact.HONEST_NAMES,
        max_size=300,
        requires="qiskit-qasm3-import",
    ),
    Entry(
        "qasm3.loads_experimental",
        lambda use: _import(use, 3, _NATIVE_DIALECT),
        "format",
        share=0.2,
        contract=UP_TO_PHASE,
        needs=Fact.UNTOUCHED | Fact.FLAT | Fact.BOUND,
        breaks=RESTRUCTURES | Fact.HONEST_NAMES,
    ),
)
