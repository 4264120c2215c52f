"""Cirq's words for short reproducers."""

from __future__ import annotations

from collections.abc import Iterator

from qfuzz.targets.cirq.simulators import CirqSimulators
from qfuzz.targets.proofs import Experiment, ProofWords, is_foreign, simulator_keywords


def _samplers(experiment: Experiment) -> Iterator[str]:
    step, measured, shots = experiment.simulator, experiment.measured, experiment.shots
    if is_foreign(CirqSimulators.table, step):
        return
    name, keywords = (step.name, simulator_keywords(CirqSimulators.table, step)) if step else ("Simulator", [])
    keywords += ["seed=0"] * (name != "ClassicalStateSimulator")
    before, after = (
        [f"cirq.{gate.upper()}({qubit})" for gate, qubit in gates] for gates in (experiment.before, experiment.after)
    )
    moments = [*before, "*circuit", *after, *[f"cirq.measure({', '.join(measured)}, key='end')"] * bool(measured)]
    whole = f"cirq.Circuit.from_moments({', '.join(moments)})" if moments[1:] else "circuit"
    ends = [("end", 0, digit) for digit in range(len(measured))]
    bits = " + ".join(part for part in (experiment.bits, str(ends)) if part != "[]")
    run = f"records = cirq.{name}({', '.join(keywords)}).run({whole}, repetitions={shots}).records"
    digits = f"str(int(records[key][shot, row, digit])) for key, row, digit in {bits}"
    yield f"{run}\nreturn {{''.join({digits}) for shot in range({shots})}}"
    digits = f"str(int(bit)) for key, row, digit in {bits} for bit in records[key][shot, row:, digit][:1]"
    yield f"{run}\nreturn {{''.join({digits}) for shot in range({shots})}}  # a record may be missing"


WORDS = ProofWords(
    matrix="{circuit}.unitary({order})",
    comparable="list(initial) == list(final)",
    binding="circuit, compiled = (cirq.resolve_parameters(one, {values}) for one in (circuit, compiled))",
    names="[str(op) for op in {circuit}.all_operations()]",
    samplers=_samplers,
    optional_importer="load_qasm(",
    spellings=(
        (r"compiled = circuit\.copy\(\)\n(compiled = [\w.]+\()compiled\b(?!.*\bcompiled\b)", r"\1circuit.copy()"),
        # A short circuit takes one line.
        *(
            (r"Circuit\((?=\n[^#]{0,110}?\n\)\n)" + r"\n    (.*)," * count + r"\n\)", f"Circuit({members})")
            for count, members in enumerate((r"\1", r"\1, \2", r"\1, \2, \3"), start=1)
        ),
    ),
)
