"""TKET's converters to and from Qiskit and Cirq. Each is a target of its own, since it takes seconds to import."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace

from qfuzz.program import qasm
from qfuzz.program.features import Feature, Profile, gate_names
from qfuzz.program.qasm.dialects import Dialect, Language
from qfuzz.program.qasm.vocabulary import words
from qfuzz.targets.compiler import Declined, Refusal
from qfuzz.targets.contract import UP_TO_PHASE
from qfuzz.targets.steps.compiler import Composite
from qfuzz.targets.steps.entry import Entry, Text, Use
from qfuzz.targets.steps.openqasm import AS_WRITTEN, literal, program_text
from qfuzz.targets.tket.compiler import Tket
from qfuzz.targets.tket.refusals import REFUSALS
from qfuzz.targets.tket.render import PROFILE
from qfuzz.targets.tket.rows import row
from qfuzz.targets.tket.state import Fact

_PLAIN = frozenset({Feature.IDLE_QUBITS, Feature.GLOBAL_PHASE, Feature.WIDE_GATES, Feature.MEASURE, Feature.RESET})
_RICH = frozenset(
    {
        *(Feature.SEVERAL_REGISTERS, Feature.BARRIER, Feature.MID_MEASURE, Feature.REWRITTEN_BITS, Feature.IF),
        *(Feature.CUSTOM_GATES, Feature.CONTROL, Feature.OPEN_CONTROL, Feature.INVERSE, Feature.MATRIX_GATES),
    }
)
# The gates that the Cirq converter has a row for; and those of them that Cirq's importer makes as they are.
_CIRQ_GATES = words(
    "id x y z h s t v vdg rx ry rz cx cz ch cu1 swap cswap iswap rxx ryy rzz r fsim phased_iswap gphase"
)
_CIRQ_TEXT = Dialect(
    "pytket-cirq", Language(words("id x y z h s sdg t tdg sx rx ry rz cx cz ch swap cswap"), frozenset()), None
)


def _converter(name: str, source: Text, **fields: object) -> Entry:
    fields |= {"contract": UP_TO_PHASE, "needs": Fact.BOUND, "first": True, "last": True}
    return row(name, source, "statements", category="format", **fields)  # type: ignore[arg-type]


def _text(use: Use, dialect: Dialect) -> str:
    """The SDK's own importer makes the converter's input of this."""
    if re.search(r"^gate ", text := program_text(use, 2, dialect), re.MULTILINE):
        raise Declined("the converters say that they take no gates that a text defines")
    return text


def _renaming(use: Use, qubit: str, bit: str) -> str:
    """`qubit` and `bit` spell the converter's unit for a register's name and an index."""
    names = qasm.declared_names(use.program, 2)
    units = [form.format(*wire) for form, wires in ((qubit, names.qubits), (bit, names.bits)) for wire in wires]
    return f"renamed{use.number} = dict(zip(qubits + bits, [{', '.join(units)}]))"


def _from_qiskit(use: Use) -> str:
    return (
        f"text = {literal(_text(use, qasm.QISKIT))}\n"
        "compiled = qiskit_to_tk(qiskit.QuantumCircuit.from_qasm_str(text))\n"
        + _renaming(use, "Qubit({!r}, {})", "Bit({!r}, {})")
    )


def _from_cirq(use: Use) -> str:
    return f"text = {literal(_text(use, _CIRQ_TEXT))}\ncompiled = cirq_to_tk(circuit_from_qasm(text))\n" + _renaming(
        use, "Qubit('{}_{}')", "Bit('{}_{}_b')"
    )


def _through_cirq(use: Use) -> str:
    return (
        "compiled = cirq_to_tk(tk_to_cirq(compiled, copy_all_qubits=True))\n"
        f"renamed{use.number} = {{qubit: Qubit('q', qubit.index) for qubit in qubits}}"
        " | {bit: Bit(f'{bit}_b') for bit in bits}"
    )


class _Converter(Tket):
    """It builds and reads TKET's circuits, and has none of TKET's own subjects."""

    extras, exporters = (), ()  # type: ignore[assignment]
    dialect = own_passes = None  # type: ignore[assignment]
    pairing = watching = kind_refusals = ""
    skipped = {}  # noqa: RUF012
    refusals = (*REFUSALS, Refusal("NotImplementedError", ""))  # type: ignore[assignment]  # as both document
    category_shares, providers = {"format": 100}, {}
    seconds_per_program = 0.03

    def is_offered(self, entry: Entry) -> bool:
        return True

    def composites(self) -> Iterable[Composite]:
        return ()


class QiskitConverter(_Converter):
    name = title = distribution = "pytket-qiskit"
    oldest = "0.60"
    adapter = "qfuzz.targets.tket.hosted.with_qiskit"
    profile = Profile(name, PROFILE.gates, _PLAIN | _RICH, unconditional=PROFILE.unconditional)
    importers = ("qiskit_to_tk",)
    tables = (
        _converter("qiskit_to_tk", _from_qiskit, options={"text": AS_WRITTEN}, moves="renamed"),
        _converter("qiskit-round-trip", "compiled = qiskit_to_tk(tk_to_qiskit(compiled))"),
    )


class CirqConverter(_Converter):
    name = title = distribution = "pytket-cirq"
    oldest = "0.40"
    adapter = "qfuzz.targets.tket.hosted.with_cirq"
    companions = ("ply",)
    profile = replace(PROFILE, name=name, gates=PROFILE.gates & (_CIRQ_GATES | {"sdg", "tdg", "sx"}), features=_PLAIN)
    importers = ("cirq_to_tk",)
    tables = (
        _converter("cirq_to_tk", _from_cirq, options={"text": AS_WRITTEN}, moves="renamed"),
        _converter(
            "cirq-round-trip",
            _through_cirq,
            moves="renamed",
            conditions=[lambda use: gate_names(use.program) <= _CIRQ_GATES],
        ),
    )
