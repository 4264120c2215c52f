"""Export and import: pytket's JSON, pickling and OpenQASM 2."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator, Sequence
from typing import Any

from qfuzz.program import qasm
from qfuzz.program.form import Data
from qfuzz.program.qasm.vocabulary import EXPORTED
from qfuzz.targets.compiler import Declined
from qfuzz.targets.contract import UP_TO_PHASE
from qfuzz.targets.settings import Step
from qfuzz.targets.steps.drawing import Draft
from qfuzz.targets.steps.entry import Entry, Text, Use
from qfuzz.targets.steps.openqasm import AS_WRITTEN, SPELLING, literal, program_text
from qfuzz.targets.steps.options import Option
from qfuzz.targets.tket.names import OP_TYPES
from qfuzz.targets.tket.rows import row
from qfuzz.targets.tket.state import Fact, gates, same_gates

EXPORT, IMPORT, ROUND_TRIP = "circuit_to_qasm_str", "circuit_from_qasm_str", "qasm-round-trip"
# The exporter's documentation says that it leaves out the implicit permutation.
_EXPRESSIBLE = Fact.NO_SWAPS | Fact.BOUND
_NOT_PRINTABLE = gates("GPI GPI2 AAMS PhasedXX TwinPhasedX NPhasedX PhaseGadget CnY CnZ CnRx CnRy CnRz")
_HEADERS = ("hqslib1", "qelib1")
# TKET knows these gates, but qelib1.inc does not define them, so a file may give their names to its own.
_FREE_GATE_NAMES = sorted({kind.lower() for kind in OP_TYPES.values()} - EXPORTED)
_PLACES = (
    "initial = declared_places(compiled, initial)\n"
    "final = declared_places(compiled, final)\n"
    "final_bits = declared_places(compiled, final_bits)"
)


def _format(name: str, source: Text, share: float, **more: Any) -> Entry:
    return row(name, source, "statements", category="format", share=share, **{"requires": name, **more})


def _exporter(name: str, source: Text, share: float, lead_ins: Sequence[Sequence[str]], **more: Any) -> Entry:
    def make_printable(draft: Draft) -> Iterator[str | Step]:
        yield from draft.rng.choice(lead_ins)
        known = draft.state.gates
        if known and known & _NOT_PRINTABLE and draft.rng.random() < 0.9:
            yield Step("AutoRebase", Data(gateset=sorted(known - _NOT_PRINTABLE | {"CX", "Rx", "Rz"})))

    return _format(
        name,
        source,
        share,
        contract=UP_TO_PHASE,
        options={"header": _HEADERS},
        needs=_EXPRESSIBLE,
        wants=lambda use: use.state.has(Fact.NO_TABLES),  # OpenQASM has none
        before=make_printable,
        adjust=_header_for_classical_operations,
        **more,
    )


def _header_for_classical_operations(rng: random.Random, use: Use) -> dict[str, str]:
    is_classical = not use.state.has(Fact.NO_CLASSICAL | Fact.NO_CONDITIONS)
    return {"header": "hqslib1"} if is_classical and rng.random() < 0.9 else {}


def _export(use: Use) -> str:
    if use["header"] == "qelib1" and not use.state.has(Fact.NO_CLASSICAL):
        raise Declined("qelib1 has no classical operations")
    return f"circuit_to_qasm_str(compiled, header={use['header']!r})"


def _import(use: Use) -> str:
    text, names = program_text(use, 2, qasm.TKET), qasm.declared_names(use.program, 2, use["spelling"])
    if use["gate_name"]:
        text = _with_gate_named(text, use["gate_name"])
    units = [f"Qubit({name!r}, {index})" for name, index in names.qubits]
    units += [f"Bit({name!r}, {index})" for name, index in names.bits]
    renaming = f"renamed{use.number} = dict(zip(qubits + bits, [{', '.join(units)}]))"
    return f"compiled = circuit_from_qasm_str{literal(text)}\n{renaming}"


def _with_gate_named(text: str, name: str) -> str:
    """Renames the last gate that the text defines."""
    defined = re.findall(r"\bgate\s+(\w+)", re.sub(r"//.*", "", text))
    return re.sub(rf"\b{defined[-1]}\b", name, text) if defined and not re.search(rf"\b{name}\b", text) else text


FORMATS = (
    _format(
        "Circuit.from_dict",
        "compiled = Circuit.from_dict(json.loads(json.dumps(compiled.to_dict())))",
        2,
        before=((), (), (), ("Circuit.replace_SWAPs",), ("DecomposeBoxes",)),
        output_gates=same_gates,
    ),
    _format("Circuit.from_json", "compiled = Circuit.from_json(compiled.to_json())", 0.3, output_gates=same_gates),
    _format("pickle", "compiled = pickle.loads(pickle.dumps(compiled))", 0.2, output_gates=same_gates),
    _exporter(
        EXPORT,
        lambda use: f"compiled = {_export(use)}",
        4,
        ((), (), ("DecomposeBoxes",), ("DecomposeBoxes", "AutoRebase"), ("DecomposeClassicalExp",)),
        last=True,
        layout=_PLACES,
        reload="compiled = circuit_from_qasm_str(compiled)",
    ),
    _exporter(
        ROUND_TRIP,
        lambda use: f"compiled = circuit_from_qasm_str({_export(use)})",
        2,
        ((), ("DecomposeBoxes",)),
        requires=IMPORT,
        problems="not_finite(compiled)",
        breaks=Fact.NO_BOXES,
    ),
    _format(
        IMPORT,
        _import,
        3,
        contract=UP_TO_PHASE,
        options={
            "spelling": SPELLING,
            "gate_name": Option(_FREE_GATE_NAMES, chance=0.3, keyword=False),
            "text": AS_WRITTEN,
        },
        needs=Fact.BOUND,
        first=True,
        problems="not_finite(compiled)",
        breaks=Fact.NO_BOXES | Fact.NARROW,
        moves="renamed",
    ),
)
