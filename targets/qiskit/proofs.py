"""Qiskit's words for short reproducers. They do without Aer, unless Aer is under test."""

from __future__ import annotations

from collections.abc import Iterator

from qfuzz.targets.proofs import Experiment, ProofWords, is_foreign, simulator_keywords
from qfuzz.targets.qiskit.simulators import Aer


def _samplers(experiment: Experiment) -> Iterator[str]:
    step, measured, shots, bits = experiment.simulator, experiment.measured, experiment.shots, experiment.bits
    whole = "whole" if experiment.before or measured else "circuit"
    lines = ["whole = circuit.copy()"] * bool(measured)
    if experiment.before:
        gates = (f"whole.{gate}({qubit})" for gate, qubit in experiment.before)
        lines = ["whole = circuit.copy_empty_like()", *gates, "whole.data = [*whole.data, *circuit.data]"]
    lines += [f"whole.{gate}({qubit})" for gate, qubit in experiment.after]
    if measured:
        lines.append(f"whole.add_register(read := ClassicalRegister({len(measured)}, 'read'))")
        lines.append(f"whole.measure([{', '.join(measured)}], read)")
        bits = "read" if bits == "[]" else f"[*{bits}, *read]"
    if is_foreign(Aer.table, step):
        return
    simulator = "BasicSimulator()"
    if step:
        keywords = [f"method={step.name.partition('.')[2]!r}", *simulator_keywords(Aer.table, step)]
        simulator = f"AerSimulator({', '.join(keywords)})"
    counts = f"counts = {simulator}.run({whole}, shots={shots}, seed_simulator=0).result().data()['counts']"
    digits = f"str(int(key, 16) >> {whole}.find_bit(bit).index & 1) for bit in {bits}"
    yield "\n".join([*lines, counts, f"return {{''.join({digits}) for key in counts}}"])
    if not step:
        digits = f"str(shot[bit]) for bit in {bits}"
        yield "\n".join([*lines, f"return {{''.join({digits}) for shot in map(run_once, [{whole}] * {shots})}}"])


_SAME_ORDER = "qubits == list(circuit.qubits) and list(initial) == list(final) == list(compiled.qubits)"
_UNNAMED = r"(?![\s\S]*\b[qc]r\b)"  # no later line names the registers
_QUBITS, _BITS = r"qr = QuantumRegister\((\d+), 'q'\)\n", r"cr = ClassicalRegister\((\d+), 'c'\)\n"
WORDS = ProofWords(
    matrix="Operator({circuit}).data",
    output_matrix="Operator.from_circuit({circuit}).data",
    matrix_and_wires="Operator({circuit}).data, {circuit}.qubits[::-1]",
    comparable=_SAME_ORDER,
    binding="circuit, compiled = (one.assign_parameters({values}, strict=False) for one in (circuit, compiled))",
    names="[item.name for item in {circuit}.data]",
    clbits="circuit.clbits",
    samplers=_samplers,
    helpers=("qfuzz.targets.qiskit.hosted.shots",),
    optional_importer="qasm3.loads(",
    shorthands=(
        (r"with_inputs_renamed\((qasm3\.loads\(compiled\)), compiled, final_symbols\)", r"\1"),
        (
            r"initial, final = placement\(compiled, \d+, compiled\.layout\)",
            "initial = [compiled.qubits[index] for index in compiled.layout.initial_index_layout(True)]\n"
            "final = [compiled.qubits[index] for index in compiled.layout.final_index_layout()]",
        ),
    ),
    spellings=(
        (rf"{_QUBITS}circuit = QuantumCircuit\(qr\){_UNNAMED}", r"circuit = QuantumCircuit(\1)"),
        (rf"{_QUBITS}{_BITS}circuit = QuantumCircuit\(qr, cr\){_UNNAMED}", r"circuit = QuantumCircuit(\1, \2)"),
        (
            r"(?s)(bits = list\(circuit\.clbits\).*)bits_by_position\(compiled, bits\)",
            r"\1compiled.clbits[: len(bits)]",
        ),
        # An export of the circuit as it was built declares every qubit.
        (r"(exported = circuit\n[\s\S]*\n) *compiled\.add_bits\(.*\n", r"\1"),
        (r"exported = circuit\n(.*\()exported\b(?![\s\S]*\bexported\b)", r"\1circuit"),
    ),
)
