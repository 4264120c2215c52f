"""Export and import: pytket's JSON, pickling and OpenQASM 2."""

from __future__ import annotations

import random
import re
from typing import Any

from qfuzz.program import qasm
from qfuzz.program.qasm.vocabulary import EXPORTED
from qfuzz.targets.compiler import Declined
from qfuzz.targets.contract import UP_TO_PHASE
from qfuzz.targets.tket.entry import Entry, Site, Text, Trait, gates, same_gates, traits
from qfuzz.targets.tket.names import OP_TYPES

EXPORT, IMPORT, ROUND_TRIP = "circuit_to_qasm_str", "circuit_from_qasm_str", "qasm-round-trip"
# The exporter's documentation says that it leaves out the implicit permutation.
_NOT_IN_QASM = traits(Trait.WIRE_SWAPS, Trait.SYMBOLS)
NOT_PRINTABLE = gates("GPI GPI2 AAMS PhasedXX TwinPhasedX NPhasedX PhaseGadget CnY CnZ CnRx CnRy CnRz")
_HEADERS = ("hqslib1", "qelib1")
# TKET knows these gates, but qelib1.inc does not define them, so a file may give their names to its own.
_FREE_GATE_NAMES = sorted({kind.lower() for kind in OP_TYPES.values()} - EXPORTED)
_PLACES = (
    "initial = declared_places(compiled, initial)\n"
    "final = declared_places(compiled, final)\n"
    "final_bits = declared_places(compiled, final_bits)"
)


def _format(name: str, source: Text, share: float, **more: Any) -> Entry:
    return Entry(name, source, "statements", "format", share, **{"requires": name, **more})


def _export(site: Site) -> str:
    if site["header"] == "qelib1" and Trait.CLASSICAL in site.state.traits:
        raise Declined("qelib1 has no classical operations")
    return f"circuit_to_qasm_str(compiled, header={site['header']!r})"


def _import(site: Site) -> str:
    """Reads the text that qfuzz writes for the program, so it can only come first."""
    if site.number > 1 or site.program.bindings:
        raise Declined("the importer needs the program itself, without symbols")
    try:
        text = qasm.write(site.program, 2, spelling=site["spelling"], dialect=qasm.TKET)
        names = qasm.declared_names(site.program, 2, spelling=site["spelling"])
    except qasm.Unwritable as reason:
        raise Declined(str(reason)) from reason
    if site["gate_name"]:
        text = _with_gate_named(text, site["gate_name"])
    units = [f"Qubit({name!r}, {index})" for name, index in names.qubits]
    units += [f"Bit({name!r}, {index})" for name, index in names.bits]
    lines = "".join(f"    {line!r}\n" for line in text.splitlines(keepends=True))
    renaming = f"renamed{site.number} = dict(zip(qubits + bits, [{', '.join(units)}]))"
    return f"compiled = circuit_from_qasm_str(\n{lines})\n{renaming}"


def _with_gate_named(text: str, name: str) -> str:
    """Renames the last gate that the text defines."""
    defined = re.findall(r"\bgate\s+(\w+)", re.sub(r"//.*", "", text))
    return re.sub(rf"\b{defined[-1]}\b", name, text) if defined and not re.search(rf"\b{name}\b", text) else text


def _draw_spelling(rng: random.Random) -> dict[str, Any]:
    return {
        "spelling": rng.randrange(1000) if rng.random() < 0.8 else None,
        "gate_name": rng.choice(_FREE_GATE_NAMES) if rng.random() < 0.3 else None,
    }


FORMATS = (
    _format(
        "Circuit.from_dict",
        "compiled = Circuit.from_dict(json.loads(json.dumps(compiled.to_dict())))",
        2,
        lead_ins=((), (), (), ("Circuit.replace_SWAPs",), ("DecomposeBoxes",)),
        gives=same_gates,
    ),
    _format("Circuit.from_json", "compiled = Circuit.from_json(compiled.to_json())", 0.3, gives=same_gates),
    _format("pickle", "compiled = pickle.loads(pickle.dumps(compiled))", 0.2, gives=same_gates),
    _format(
        EXPORT,
        lambda site: f"compiled = {_export(site)}",
        4,
        contract=UP_TO_PHASE,
        options={"header": _HEADERS},
        lead_ins=((), (), ("DecomposeBoxes",), ("DecomposeBoxes", "AutoRebase"), ("DecomposeClassicalExp",)),
        rejects=_NOT_IN_QASM,
        layout=_PLACES,
        reload="compiled = circuit_from_qasm_str(compiled)",
    ),
    _format(
        ROUND_TRIP,
        lambda site: f"compiled = circuit_from_qasm_str({_export(site)})",
        2,
        contract=UP_TO_PHASE,
        options={"header": _HEADERS},
        lead_ins=((), ("DecomposeBoxes",)),
        requires=IMPORT,
        problems="not_finite(compiled)",
        rejects=_NOT_IN_QASM,
        adds=traits(Trait.BOXES),
    ),
    _format(
        IMPORT,
        _import,
        3,
        contract=UP_TO_PHASE,
        options={"spelling": (None,), "gate_name": (None,)},
        draw=_draw_spelling,
        problems="not_finite(compiled)",
        adds=traits(Trait.BOXES, Trait.WIDE_GATES),
        maps="renamed",
    ),
)
