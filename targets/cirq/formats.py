"""Export and import."""

from __future__ import annotations

import re
from dataclasses import replace

from qfuzz.program import qasm
from qfuzz.program.features import gate_names
from qfuzz.program.qasm.dialects import Construct, Dialect, Language
from qfuzz.program.qasm.vocabulary import words
from qfuzz.targets.cirq.allowances import ALLCLOSE
from qfuzz.targets.cirq.keys import LATEST
from qfuzz.targets.cirq.state import Fact, library_gates_only, numeric, rendering, unrollable
from qfuzz.targets.compiler import Declined
from qfuzz.targets.contract import EXACT, UP_TO_PHASE
from qfuzz.targets.steps.entry import Condition, Entry, Use
from qfuzz.targets.steps.openqasm import AS_WRITTEN, SPELLING, literal, program_text, renamed_symbols
from qfuzz.targets.steps.options import Option

_EARLY_GATES = words("id x y z h s sdg t tdg sx sxdg rx ry rz u1 u2 u3 r cx cy cz ch swap cswap ccx")


def _export(use: Use) -> str:
    if any(place.record != LATEST for place in rendering(use).places):
        raise Declined("a register of OpenQASM holds only the latest record of a key")
    return f"exported = compiled\ncompiled = exported.to_qasm(qubit_order=qubits{use.keywords('version', 'precision')})"


def _dialect(use: Use) -> Dialect:
    """What this release's importer understands."""
    if use.compiler.since("1.7"):
        return qasm.CIRQ
    version2 = qasm.CIRQ.version2
    assert version2 is not None
    if not use.compiler.since("1.6"):
        version2 = replace(version2, gates=_EARLY_GATES)
    version3 = Language(version2.gates, frozenset({Construct.BIT_CONDITION}))
    return Dialect("cirq", version2, version3 if use.compiler.since("1.5") else None)


def _import(use: Use) -> str:
    version = use.options.get("version", 2)
    text = program_text(use, version, _dialect(use))
    if not use.compiler.since("1.6") and not {"gate", "reset"}.isdisjoint(text.replace(";", " ").split()):
        raise Declined("this release imports neither definitions nor resets")
    source = f"compiled = circuit_from_qasm{literal(text)}"
    renamed = ", ".join(f"{new!r}: sympy.Symbol({old!r})" for new, old in renamed_symbols(use, version).items())
    return f"{source}\ncompiled = cirq.resolve_parameters_once(compiled, {{{renamed}}})" if renamed else source


def _imported_layout(use: Use) -> str:
    names = qasm.declared_names(use.program, use.options.get("version", 2), use.options.get("spelling"))
    qubits, bits = ([f"{register}_{index}" for register, index in wires] for wires in (names.qubits, names.bits))
    return f"initial = [cirq.NamedQubit(name) for name in {qubits}]\nfinal_bits = [(key, -1, 0) for key in {bits}]"


def _json_has_its_conditions(use: Use) -> bool:
    return use.compiler.since("1.5") or not re.search(r"sympy\.(And|Or|Not)\(", rendering(use).source)


def _has_only_harmless_names(use: Use) -> bool:
    """Cirq's `repr` does not escape the names of keys and symbols, which would then run as code."""
    plain_keys = all(re.fullmatch(r"[\w:]+", place.key) for place in rendering(use).places)
    return plain_keys and " = sympy.Symbol(" not in rendering(use).source


def _round_trip(name: str, expression: str, share: float, *conditions: Condition) -> Entry:
    return Entry(
        name,
        f"compiled = {expression}",
        "format",
        contract=EXACT,
        conditions=[library_gates_only, *conditions],
        share=share,
    )


FORMATS = [
    _round_trip("to_json", "cirq.read_json(json_text=cirq.to_json(compiled))", 2.5, _json_has_its_conditions),
    _round_trip("pickle", "pickle.loads(pickle.dumps(compiled))", 0.3),
    _round_trip(
        "repr",
        "eval(repr(compiled), {**vars(sympy), 'cirq': cirq, 'np': np, 'sympy': sympy})",
        1,
        _has_only_harmless_names,
        lambda use: "clifford" not in gate_names(use.program),  # its `repr` is a table for people to read
    ),
    Entry(
        "Circuit.to_qasm",
        _export,
        "format",
        contract=UP_TO_PHASE.allowing(ALLCLOSE),  # it decomposes the gates that OpenQASM lacks
        options={"version": Option(("3.0",), since="1.5"), "precision": (None, None, 14)},
        conditions=[numeric, unrollable, lambda use: use.program.num_qubits],
        needs=Fact.UNMOVED | Fact.OWN_WIRES,
        layout="final_bits = [number for number, _ in qasm_bits(exported, compiled, bits)]",
        reload=(
            "final_bits = [key for _, key in qasm_bits(exported, compiled, bits)]\n"
            "initial = final = cirq.NamedQubit.range(len(qubits), prefix='q_')\n"
            "compiled = load_qasm(compiled)"
        ),
        last=True,
        share=4,
    ),
    Entry(
        "circuit_from_qasm",
        _import,
        "format",
        contract=UP_TO_PHASE,
        options={"version": (None, 3), "spelling": SPELLING, "text": AS_WRITTEN},
        layout=_imported_layout,
        first=True,
        last=True,
        breaks=Fact.RECORDS,
        kind="import",
        share=4,
    ),
]
