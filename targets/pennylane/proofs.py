"""PennyLane's words for short reproducers."""

from __future__ import annotations

from collections.abc import Iterator

from qfuzz.targets.proofs import Experiment, ProofWords


def _samplers(experiment: Experiment) -> Iterator[str]:
    method = experiment.simulator.name.removeprefix("default.qubit").lstrip(".") if experiment.simulator else ""
    if method not in ("", "deferred", "tree-traversal", "one-shot"):
        return
    before, after = (
        [f"qml.{gate.upper()}({wire})" for gate, wire in ops] for ops in (experiment.before, experiment.after)
    )
    of_bits = [f"*(qml.sample(circuit.measurements[bit].mv) for bit in {experiment.bits})"] * (experiment.bits != "[]")
    asked = ", ".join(of_bits + [f"qml.sample(wires={wire})" for wire in experiment.measured])
    by_method = f", mcm_method={method!r}" * bool(method)
    yield (
        f"ops = [{', '.join([*before, '*circuit.operations', *after])}]\n"
        f"tape = qml.tape.QuantumScript(ops, [{asked}], shots={experiment.shots})\n"
        f"[samples] = qml.execute([tape], qml.device('default.qubit', seed=0){by_method})\n"
        "columns = map(np.ravel, samples if isinstance(samples, tuple) else [samples])\n"
        "return {''.join(str(int(bit)) for bit in shot) for shot in zip(*columns)}"
    )


WORDS = ProofWords(
    matrix="qml.matrix({circuit}, wire_order={order})",
    comparable="list(initial) == list(final) and set(circuit.wires) == set(qubits)",
    binding="",
    names="[str(op) for op in {circuit}.operations]",
    samplers=_samplers,
    spellings=(
        (
            r"compiled = circuit\.copy\(\)\n(\[compiled\], _ = [\w.]+\()compiled\b(?!.*\bcompiled\b)",
            r"\1circuit.copy()",
        ),
        (r"compiled = circuit\.copy\(\)\n(compiled = (?:rewritten|commuted)\()compiled\b", r"\1circuit"),
    ),
)
