"""OpenQASM export. Reading the text back needs a plug-in, so qfuzz's own reader judges it alone."""

from __future__ import annotations

import re

from qfuzz.program.features import Feature
from qfuzz.program.form import Measure
from qfuzz.targets.compiler import Declined
from qfuzz.targets.contract import UP_TO_PHASE
from qfuzz.targets.pennylane.render import Renderer, labels_of
from qfuzz.targets.pennylane.rows import ALLCLOSE
from qfuzz.targets.steps.entry import Entry, Use
from qfuzz.targets.steps.options import Option


def _final_measurements(use: Use) -> dict[int, int]:
    """The qubit of each bit, if the program ends in its measurements. They are then the tape's own."""
    ends = [op for op in use.program.body if isinstance(op, Measure)]
    is_dynamic = use.has(Feature.MID_MEASURE, Feature.RESET, Feature.REWRITTEN_BITS, Feature.SUBCIRCUITS, Feature.BOX)
    return {} if is_dynamic else {bit: qubit for op in ends for qubit, bit in zip(op.qubits, op.bits, strict=True)}


def _export(use: Use) -> str:
    if use.has(Feature.INVERTED_MEASURE):
        raise Declined("the export has no place for what is done with a result")
    if re.search(r"'(clean|work)0'", use.compiler.render(use.program)):
        raise Declined("the register has no place for work wires")
    labels, ends = labels_of(use.program), _final_measurements(use)
    if not (ends or use.compiler.since("0.44")) and use.has(Feature.MEASURE, Feature.RESET):
        raise Declined("this release exports no mid-circuit measurement")
    ops = "[op for op in compiled.operations if not is_measurement(op)]" if ends else "compiled.operations"
    tape = f"qml.tape.QuantumScript({ops}{f', [qml.sample(wires={[labels[q] for q in ends.values()]})]' * bool(ends)})"
    call = "qml.to_openqasm(tape, " if use.compiler.since("0.42") else "tape.to_openqasm("
    source = f"tape = {tape}\ncompiled = {call}qml.wires.Wires(qubits), measure_all=False{use.keywords('precision')})"
    # OpenQASM 2 has no gphase. A program with a phase of its own shows that fault, and the others look behind it.
    unphased = "\ncompiled = ''.join(line for line in compiled.splitlines(True) if 'gphase' not in line)"
    return source + unphased * (not use.has(Feature.GLOBAL_PHASE))


def _layout(use: Use) -> str:
    ends = list(_final_measurements(use))
    places = {bit: ends.index(bit) for bit in ends} or Renderer(use.program, use.compiler).numbers
    return f"final_bits = {[places.get(bit) for bit in range(use.program.num_bits)]}"


EXPORT = Entry(
    "to_openqasm",
    _export,
    "format",
    contract=UP_TO_PHASE.allowing(ALLCLOSE),
    options={"precision": Option((14,), chance=0.2)},
    guard="wires_of(circuit)",
    layout=_layout,
    first=True,
    last=True,
)
