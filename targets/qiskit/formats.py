"""Qiskit's export and import. Exported OpenQASM is judged as text, and imported OpenQASM comes from qfuzz's writer."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from qfuzz.program import form, qasm
from qfuzz.program.expressions import as_equality
from qfuzz.program.features import Feature, features_of
from qfuzz.program.form import Program, per_program, spans
from qfuzz.program.qasm import Construct
from qfuzz.targets.compiler import Declined
from qfuzz.targets.contract import UP_TO_PHASE, Contract
from qfuzz.targets.qiskit.hardware import Hardware
from qfuzz.targets.qiskit.rows import INPUT, LAYOUTS, Writer, by_definitions, row
from qfuzz.targets.qiskit.state import RESTRUCTURES, TIMING, Fact
from qfuzz.targets.steps.compiler import Composite
from qfuzz.targets.steps.drawing import Draft
from qfuzz.targets.steps.entry import Entry, Use
from qfuzz.targets.steps.openqasm import AS_WRITTEN, SPELLING, literal, program_text, renamed_symbols
from qfuzz.targets.steps.options import ON, Option

LEGACY = "custom_instructions=qasm2.LEGACY_CUSTOM_INSTRUCTIONS"
_BEYOND_VERSION_2 = {Feature.ELSE, Feature.SWITCH, Feature.FOR, Feature.WHILE, Feature.BOX, Feature.NESTED_CONTROL}
_SOMETIMES_COMPILED = ((),) * 6 + (("qpy.dump",), ("transpile",), ("QuantumCircuit.decompose",))
_SOMETIMES = Option((True,), chance=0.15, keyword=False)
_BEYOND_NATIVE_IMPORT = re.compile(r"\bpi\b|--|\B\.\d|^(gate|reset) ", re.MULTILINE)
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


def _has_no_delays(use: Use) -> bool:
    return not use.state.has(Fact.PADDED) and not use.has(Feature.DELAY)


def _without_fractional_powers(use: Use) -> None:
    if use.has(Feature.FRACTIONAL_POWER):
        raise Declined("OpenQASM and Qiskit may take different branches of a fractional power")


def _export_contract(use: Use) -> Contract:
    """An exporter writes out the definitions of the gates that OpenQASM lacks."""
    return UP_TO_PHASE & by_definitions(use)


def _export(use: Use) -> str:
    _without_fractional_powers(use)
    naming = "" if use.is_first else "if exported.layout:\n    exported.barrier()  # names every qubit\n"
    call = f"compiled = {use.entry.name}({use.arguments('exported')})"
    if use.options.get("to_file"):
        dump = use.entry.name.replace("dumps", "dump")
        call = f"file = io.StringIO()\n{dump}({use.arguments('exported', 'file')})\ncompiled = file.getvalue()"
    return f"exported = {INPUT}\n{naming}{call}"


def _import(use: Use, version: int, dialect: qasm.Dialect, arguments: str = "") -> str:
    _without_fractional_powers(use)
    text = program_text(use, version, dialect)
    if dialect is _NATIVE_DIALECT and _BEYOND_NATIVE_IMPORT.search(text):
        raise Declined("the experimental importer takes built-in gates with literal angles")
    lines = [f"text = {literal(text)}", f"compiled = {use.entry.name}({use.arguments('text', arguments)})"]
    if renamed := renamed_symbols(use, version):
        lines.append(f"compiled = with_symbols_renamed(compiled, {renamed!r})")
    return "\n".join(lines)


def _import_version_2(use: Use) -> str:
    if use.options.get("standard_gates_only"):
        return _import(use, 2, qasm.STANDARD)
    return _import(use, 2, qasm.QISKIT, LEGACY)


def _qpy(use: Use) -> str:
    """Among others, a circuit is found by its offset, and may share names and symbols with them."""
    version = f"version={use.value('version', '')}" if "version" in use.options else ""
    place = 1 if use.options.get("among_others") else 0
    circuits = "[stored, stored, QuantumCircuit()]" if place else "stored"
    return (
        f"stored, file = {INPUT}, io.BytesIO()\n"
        f"qpy.dump({use.arguments(circuits, 'file', version)})\n"
        f"compiled = qpy.load(io.BytesIO(file.getvalue()))[{place}]"
    )


def _exporter(name: str, version: int, reload: str, **fields: Any) -> Entry:
    """A step that sets `exported` to the circuit and `compiled` to its OpenQASM. `reload` loads that with Qiskit.

    OpenQASM 3 declares the bits outside registers first. With a layout it declares no qubits, and numbers them.
    """
    registers = "[] if exported.layout else exported.qregs" if version == 3 else "exported.qregs"
    layout = (
        f"initial, final = (\n    declared_places(wires, exported.qubits, {registers}, {version == 3})\n"
        f"    for wires in placement(exported, {LAYOUTS})\n)\n"
        "final_bits = bits_by_position(exported, bits)\n"
        f"final_bits = declared_places(final_bits, exported.clbits, exported.cregs, {version == 3})\n"
        "final_symbols = [symbol.name for symbol in exported.parameters]\n"
    )
    reload = (
        f"compiled = {reload}\n"
        "compiled.add_bits([Qubit() for _ in range(exported.num_qubits - compiled.num_qubits)])\n"
        "initial, final = ([compiled.qubits[place] for place in places] for places in (initial, final))\n"
        "final_bits = [None if place is None else compiled.clbits[place] for place in final_bits]\n"
    )
    fields.setdefault("before", _SOMETIMES_COMPILED)
    return row(name, _export, "format", contract=_export_contract, layout=layout, reload=reload, last=True, **fields)


def _importer(name: str, source: Writer, share: float, **fields: Any) -> Entry:
    return row(
        name, source, "format", share, UP_TO_PHASE, first=True, breaks=RESTRUCTURES | Fact.HONEST_NAMES, **fields
    )


_QPY_VERSIONS = {
    "oldest": "qpy.QPY_COMPATIBILITY_VERSION",
    "previous": "max(qpy.QPY_VERSION - 1, qpy.QPY_COMPATIBILITY_VERSION)",
    "second to last": "max(qpy.QPY_VERSION - 2, qpy.QPY_COMPATIBILITY_VERSION)",
}
_EXPORT_OPTIONS = {
    "to_file": _SOMETIMES,
    "disable_constants": Option((True,), chance=0.3),
    "indent": Option({"none": "''", "tab": "'\\t'"}, chance=0.1),
    "allow_aliasing": Option((False,), chance=0.1),
    "includes": Option({"none": "()"}, chance=0.15),  # the text then defines every gate from U
}
_RELOAD_3 = "with_inputs_renamed(qasm3.loads(compiled), compiled, final_symbols)"

_CHIP = Hardware(coupled=0.9, directed=0.1, target=0.3, timed=0.25)


def _after_compiling(draft: Draft) -> None:
    """What a compilation leaves beside a circuit, such as its layout and its schedule, has to survive storage."""
    compiler, rng = draft.compiler, draft.rng
    chips = [_CHIP(rng, draft.next_use(compiler.entry("transpile"))) for _ in range(2)]
    draft.device = next((chip for chip in chips if chip.num_qubits > draft.state.width), chips[0])  # for ancillas
    if draft.state.has(Fact.NO_STORES) and rng.random() < 0.8:
        draft.add(compiler.entry("with_details"))
    # Each layout method builds its record in its own way, and by default a small circuit nearly always gets VF2's.
    method = rng.choice((None, "sabre", "sabre", "sabre", "dense", "trivial")) if draft.device.edges else None
    draft.add(compiler.entry("transpile"), is_lead_in=True, layout_method=method)
    draft.add(compiler.entry(rng.choice(("qpy.dump",) * 4 + ("pickle.dumps", "copy.deepcopy", "QuantumCircuit.copy"))))


COMPILED_ROUND_TRIP = Composite("compiled_round_trip", "format", 3.5, _after_compiling)
FORMATS = (
    row(
        "qpy.dump",
        _qpy,
        "format",
        share=3,
        options={"version": Option(_QPY_VERSIONS, chance=0.3, keyword=False), "among_others": _SOMETIMES},
        breaks=TIMING,
        problems="lost_definitions(compiled, circuit) or lost_details(compiled, stored)",
        before=((),) * 8 + (("transpile",), ("QuantumCircuit.inverse",), ("with_details",)),
        after=((),) * 6 + (("QuantumCircuit.decompose",), ("transpile",)),
    ),
    _exporter(
        "qasm2.dumps",
        2,
        f"qasm2.loads(compiled, {LEGACY})",
        share=2,
        options={"to_file": _SOMETIMES},
        needs=Fact.BOUND | Fact.NO_STORES,
        conditions=[lambda use: _fits_version_2(use.program), _has_no_delays],
    ),
    _exporter("qasm3.dumps", 3, _RELOAD_3, share=2.5, options=_EXPORT_OPTIONS),
    _exporter(
        "qasm3.dumps_experimental",
        3,
        _RELOAD_3,
        options={"disable_constants": ON},
        needs=Fact.FLAT | Fact.NO_STORES,
        before=(*_SOMETIMES_COMPILED, ("qpy.dump",)),
        requires="dumps_experimental",
    ),
    _importer(
        "qasm2.loads",
        _import_version_2,
        1.5,
        options={
            "spelling": SPELLING,
            "standard_gates_only": Option((True,), chance=0.4, keyword=False),
            "text": AS_WRITTEN,
            "strict": Option((True,), chance=0.25),
        },
    ),
    _importer(
        "qasm3.loads",
        lambda use: _import(use, 3, qasm.QISKIT),
        1.5,
        options={"spelling": SPELLING, "text": AS_WRITTEN},
        max_size=300,
        requires="qiskit-qasm3-import",
    ),
    _importer(
        "qasm3.loads_experimental", lambda use: _import(use, 3, _NATIVE_DIALECT), 0.2, needs=Fact.FLAT | Fact.BOUND
    ),
)
