"""The proof for a circuit that is too wide for matrices and branches."""

from __future__ import annotations

from qfuzz.crashes.reproducer.evidence import Evidence
from qfuzz.crashes.reproducer.proofs import exit_by_distance, layout_names
from qfuzz.oracles.equivalence import find_wide_witness
from qfuzz.oracles.limits import Undecided
from qfuzz.oracles.verdict import Judgement, Kind
from qfuzz.program.walk import bits_read
from qfuzz.targets.contract import Keeps
from qfuzz.targets.settings import Case
from qfuzz.targets.target import Target

WIDEST_DENSE_PROOF = 10  # it holds density matrices


def wide_proof(target: Target, case: Case, failure: Judgement, evidence: Evidence) -> str | None:
    """All of a reproducer that follows the building of the circuit, or None where the usual proofs serve."""
    is_visible = failure.kind in (Kind.MISCOMPILE, Kind.ROUNDTRIP, Kind.PRECISION) and failure.symptom != "phase"
    if not is_visible or evidence.source is None or evidence.output is None:
        return None
    if any(bits_read(side.body) for side in (evidence.source, evidence.output.program)):
        return None  # the helpers follow no classical control
    is_wide = evidence.output.program.num_qubits > WIDEST_DENSE_PROOF
    if not (is_wide and evidence.recipe.source and target.compiler.wide_proofs):
        return None
    recipe, program = evidence.recipe, case.program
    if evidence.exported is not None and not recipe.reload:
        return None
    try:
        witness = find_wide_witness(evidence.source, evidence.output, recipe.contract)
    except Undecided:
        return None
    lines = [part.rstrip() for part in (recipe.source, recipe.layout, recipe.reload) if part]
    initial, final, final_bits = layout_names(evidence)
    if program.bindings:
        lines.append(f"circuit, compiled = (bind(one, {dict(program.bindings[0])!r}) for one in (circuit, compiled))")
    if len(program.result_bits) < program.num_bits:
        lines += [f"{name} = [{name}[i] for i in {list(program.result_bits)}]" for name in {"bits": 0, final_bits: 0}]
    letters = {
        qubit: letter for qubit, letter in zip(witness.qubits, witness.label or "", strict=True) if letter != "0"
    }
    lines += [
        "",
        "before = on_numbered_wires(matrix_steps(circuit), qubits, qubits, bits)",
        f"after = on_numbered_wires(matrix_steps(compiled), {initial}, {final}, {final_bits})",
        f"state = {letters}  # the other qubits start in |0>; r and l are the eigenstates of Y",
    ]
    if witness.observable is None:
        keeps_state = recipe.contract.keeps is Keeps.STATE
        lines.append(f"distance = product_distance(before, after, state, keeps_state={keeps_state})")
    else:
        lines += _by_observable(witness.observable, witness.qubits, program.num_qubits, len(program.result_bits))
    return exit_by_distance(lines, witness.distance)


def _by_observable(letters: str, qubits: tuple[int, ...], width: int, bits: int) -> list[str]:
    on_bits = letters[len(letters) - bits :]
    observable = {wire: letter for wire, letter in zip(qubits, letters, strict=False) if letter != "I"}
    observable |= {-1 - bit: letter for bit, letter in enumerate(on_bits) if letter != "I"}
    lines = [
        f"observable = {observable}  # a negative wire is a bit",
        "expected, actual = (expectation(steps, state, observable) for steps in (before, after))",
        'print(f"expectation: {expected:.3f} before, {actual:.3f} after")',
        "distance = abs(expected - actual)",
    ]
    if letters[len(qubits) : len(letters) - bits].strip("I"):
        lines += [
            f"spare = {{wire for _, wires in after for wire in wires if wire >= {width}}}  # they must end in |0>",
            "distance = max([distance, *(1 - expectation(after, state, {wire: 'Z'}) for wire in spare)])",
        ]
    return lines
