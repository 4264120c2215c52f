"""TKET's words for short reproducers."""

from __future__ import annotations

from collections.abc import Iterator

from qfuzz.targets.proofs import Experiment, ProofWords


def _samplers(experiment: Experiment) -> Iterator[str]:
    if experiment.simulator:
        return
    lines, bits, shots = ["whole = circuit.copy()"] * bool(experiment.measured), experiment.bits, experiment.shots
    if experiment.before:
        qubits = dict.fromkeys(qubit for _, qubit in experiment.before)
        lines = ["whole = Circuit()", *(f"whole.add_qubit({qubit})" for qubit in qubits)]
        lines.append(
            "whole" + "".join(f".{gate.upper()}({qubit})" for gate, qubit in experiment.before) + ".append(circuit)"
        )
    if experiment.measured:
        calls = [f".{gate.upper()}({qubit})" for gate, qubit in experiment.after]
        calls += [f".Measure({qubit}, read[{place}])" for place, qubit in enumerate(experiment.measured)]
        lines += [
            f"read = whole.add_c_register('read', {len(experiment.measured)}).to_list()",
            "whole" + "".join(calls),
        ]
        bits = "read" if bits == "[]" else f"{bits} + read"
    digits = f"str(shot[bit]) for bit in {bits}"
    whole = "whole" if lines else "circuit"
    for shots_of in (f"map(run_once, [{whole}] * {shots})", f"(run_once({whole}, compute) for _ in range({shots}))"):
        yield "\n".join([*lines, f"return {{''.join({digits}) for shot in {shots_of}}}"])


WORDS = ProofWords(
    matrix="{circuit}.get_unitary()",
    matrix_and_wires="{circuit}.get_unitary(), {circuit}.qubits",
    comparable="initial == final and (initial == qubits or (qubits, initial) == (circuit.qubits, compiled.qubits))",
    binding=(
        "for one in (circuit, compiled):\n"
        "    one.symbol_substitution({{sympy.Symbol(name): radians / np.pi for name, radians in {values}.items()}})"
    ),
    names="[command.op.type.name for command in {circuit}.get_commands()]",
    samplers=_samplers,
    shorthands=((r"followed\(qubits, (moved\d+)\)", r"[\1[qubit] for qubit in qubits]"),),
    helpers=("qfuzz.targets.tket.hosted.shots",),
)
