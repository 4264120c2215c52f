"""Short proofs, in the SDK's everyday words: its matrices, the outcomes of a few shots, or a list of operations.

The first two compare what input and output do, so they accept any right output. The last knows only the wrong one.
"""

from __future__ import annotations

import contextlib
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from qfuzz.crashes.reproducer import excerpts, proofs
from qfuzz.crashes.reproducer.evidence import Evidence
from qfuzz.crashes.reproducer.experiments import Plan, plans_for_simulator, telling_plan
from qfuzz.crashes.reproducer.standalone import indented, joined
from qfuzz.oracles.verdict import Judgement
from qfuzz.program.form import Gate, Program
from qfuzz.program.walk import bound, count_ops
from qfuzz.targets.compiler import Declined
from qfuzz.targets.proofs import Experiment, ProofWords
from qfuzz.targets.settings import Case, Step
from qfuzz.targets.target import Target

WIDEST_PRINTED_MATRIX, WIDEST_PRINTED_COLUMN = 2, 4
LONGEST_LISTED = 6
_AS_BUILT = ("circuit", "qubits", "qubits", "bits")
_SHOW = 'print(f"expected: {expected}\\nactual:   {actual}")'


@dataclass(frozen=True)
class Proof:
    """What follows the building of the circuit. A short one counts only if it also meets its further conditions."""

    parts: Sequence[str]
    independent: bool = True  # see `script.Script`
    control: Sequence[str] = ()  # the same with a right output in the place of the wrong one, which must exit 0
    prints: str = ""  # what it must print, by the reference
    needs_general: bool = False  # it holds an answer of qfuzz's, so the general proof must show the fault too

    @property
    def is_short(self) -> bool:
        return bool(self.control) or self.needs_general


def short_proofs(
    target: Target, case: Case, failure: Judgement, evidence: Evidence, work: str, twin: Program | None = None
) -> Iterator[Proof]:
    """`work` sets `compiled` and the layout; where it is exported text, the recipe's `reload` is yet to follow.

    Where building the circuit is at fault, `twin` is a program that means the same.
    """
    words, program, recipe = target.compiler.proof_words, case.program, evidence.recipe
    if words is None or evidence.source is None or target.compiler.as_judged(program):
        return
    binding = words.binding.format(values=dict(program.bindings[0])) if program.bindings else ""
    if len(program.bindings) > 1 or not recipe.source:  # the binding itself may be at fault
        binding = joined(*proofs.binding_lines(program, evidence))
    closings = [(text, "") for text in _by_matrices(words, case, failure, evidence)]
    work, right = excerpts.plainly(work, words.shorthands), _right_output(target, twin or program)
    for closing, prints in itertools.chain(closings, _by_experiment(words, program, failure, evidence)):
        parts = [work, _loading(words, failure, evidence, joined(binding, closing)), joined(binding, closing)]
        yield Proof(parts, control=[work, right, parts[-1] if recipe.source else closing], prints=prints)
    yield from _by_names(target, words, case, evidence)


def _by_experiment(
    words: ProofWords, program: Program, failure: Judgement, evidence: Evidence
) -> Iterator[tuple[str, str]]:
    """Each closing, with what it must print."""
    if proofs.is_about_phase(failure) or (plan := telling_plan(evidence)) is None:
        return
    initial, final, bits = proofs.layout_names(evidence)
    bits = "bits" if words.clbits and evidence.exported is None else bits
    sides = [_AS_BUILT, ("compiled", *(("qubits", "qubits") if evidence.unmoved else (initial, final)), bits)]
    yield from ((text, f"expected: {list(plan.expected)}") for text in _by_outcomes(words, program, plan, sides))


def simulator_proofs(target: Target, case: Case) -> Iterator[Proof]:
    """For a simulator that runs the circuit as it was built."""
    words, (step, *others) = target.compiler.proof_words, case.settings.steps
    if words is not None and not others and not case.program.bindings:
        for plan in plans_for_simulator(case.program):
            for closing in _by_outcomes(words, case.program, plan, [_AS_BUILT], step):
                yield Proof([closing], needs_general=True)


def _loading(words: ProofWords, failure: Judgement, evidence: Evidence, closing: str) -> str:
    if evidence.exported is None:
        return ""
    loading = excerpts.plainly(joined(evidence.recipe.layout, evidence.recipe.reload), words.shorthands)
    loading = excerpts.without_unused(loading, closing)
    if words.optional_importer and words.optional_importer in loading:
        return joined("qasm_text = compiled", proofs.loads(loading, proofs.same_text(evidence.exported, failure)))
    return loading


def _right_output(target: Target, program: Program) -> str:
    """The input, built afresh from numbers and with two more gates, so that it is neither spoilt nor the same."""
    right = bound(program, program.bindings[0]) if program.bindings else program
    build = target.render(program)
    with contextlib.suppress(Declined):
        build = target.render(replace(right, body=(*[Gate("x", (0,))] * 2 * bool(right.num_qubits), *right.body)))
    function = f"def right_output():\n{indented(joined(build, 'return circuit, qubits, qubits, bits'))}"
    return f"{function}\ncompiled, initial, final, final_bits = right_output()"


def _by_matrices(words: ProofWords, case: Case, failure: Judgement, evidence: Evidence) -> Iterator[str]:
    width, device = case.program.num_qubits, case.settings.device
    # Which columns stand for only some qubits being zero depends on the SDK's order.
    if not proofs.has_matrices(evidence) or len(evidence.zeroed) not in (0, width):
        return
    initial, final, _ = ("qubits", "qubits", "") if evidence.unmoved else proofs.layout_names(evidence)
    column = "[:, 0]" * bool(evidence.zeroed)
    if evidence.comparable:
        expected = words.matrix.format(circuit="circuit", order="qubits")
        actual = (words.output_matrix or words.matrix).format(circuit="compiled", order=initial)
        pair = f"expected, actual = {expected}{column}, {actual}{column}" + "  # from all zeros" * bool(column)
        yield _compared(pair, failure, width, bool(column))
    elif words.matrix_and_wires and (device is None or device.num_qubits <= proofs.WIDEST_COMPARED_UNITARY):
        before, after = (words.matrix_and_wires.format(circuit=name) for name in ("circuit", "compiled"))
        expected = f"expected = logical_part({before}, qubits, qubits){column}"
        actual = f"actual = logical_part({after}, {initial}, {final}){column}"
        yield _compared(joined(expected, actual), failure, width, bool(column))


def _compared(setting: str, failure: Judgement, width: int, column: bool) -> str:
    lines = [setting]
    if not proofs.is_about_phase(failure):
        lines.append("actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))  # up to global phase")
    tolerance = proofs.threshold_for(failure.distance or 1.0)
    digits = 3 if tolerance > 1e-3 else 9
    if width > WIDEST_PRINTED_COLUMN:
        lines.append('print("largest difference:", abs(expected - actual).max())')
    elif column or width <= WIDEST_PRINTED_MATRIX:
        lines.append(f'print("expected:", expected.round({digits}), "actual:", actual.round({digits}), sep="\\n")')
    else:
        lines.append("worst = abs(expected - actual).max(axis=0).argmax()")
        shown = (f"{name}: {{{name}[:, worst].round({digits})}}" for name in ("expected", "actual"))
        lines.append('print(f"column {{worst}}\\n{}\\n{}")'.format(*shown))
    return joined(*lines, f"sys.exit(0 if np.allclose(expected, actual, rtol=0, atol={tolerance:.1g}) else 1)")


def _by_outcomes(
    words: ProofWords, program: Program, plan: Plan, sides: Sequence[Sequence[str]], simulator: Step | None = None
) -> Iterator[str]:
    """Each side names a circuit, where its qubits start and end, and its bits. With one, the plan says what is due."""
    start = "qubits" if sides[-1][1] == "qubits" else "start"
    end = start if sides[-1][2] == sides[-1][1] else "end"
    bits = "bits" if len(program.result_bits) == program.num_bits else f"[bits[i] for i in {list(program.result_bits)}]"
    if words.clbits and sides[-1][3] == "bits":
        bits = f"{words.clbits}[:{len(program.result_bits)}]"

    def wire(name: str, qubit: int) -> str:
        return str(qubit) if words.clbits and name == "qubits" else f"{name}[{qubit}]"

    experiment = Experiment(
        [(gate, wire(start, qubit)) for gate, qubit in plan.prepared],
        [("h", wire(end, qubit)) for qubit in plan.rotated],
        [wire(end, qubit) for qubit in plan.measured],
        bits if program.result_bits else "[]",
        plan.shots,
        simulator,
    )
    for body in words.samplers(experiment):
        # What is the same on both sides needs no parameter.
        roles = {"circuit": 0} | {
            name: place
            for name, place in ((end, 2), (start, 1), ("bits", 3))
            if sides[0][place] != sides[-1][place] and re.search(rf"\b{name}\b", body)
        }
        roles = dict(sorted(roles.items(), key=lambda role: role[1]))
        calls = [f"sorted(outcomes({', '.join(side[place] for place in roles.values())}))" for side in sides]
        calls[:0] = [str(list(plan.expected))] * (len(sides) == 1)
        function = f"def outcomes({', '.join(roles)}):\n{indented(body)}\n"
        yield f"{function}\nexpected, actual = {', '.join(calls)}\n{_SHOW}\nsys.exit(0 if actual == expected else 1)"


def _by_names(target: Target, words: ProofWords, case: Case, evidence: Evidence) -> Iterator[Proof]:
    """Where operations were only lost or moved. A right output may lose or move others, so it may be any but this."""
    recipe, listings = evidence.recipe, [words.names.format(circuit=name) for name in ("circuit", "compiled")]
    is_plain = evidence.effect.startswith(("drops", "reorders")) and recipe.source and evidence.exported is None
    if is_plain and count_ops(case.program) <= LONGEST_LISTED:
        seen = target.value_of(joined(target.render(case.program), recipe.source), f"[{', '.join(listings)}]")
        if seen and seen[0] != seen[1]:
            closing = f"expected, actual = {', '.join(listings)}\n{_SHOW}\nsys.exit(1 if actual == {seen[1]!r} else 0)"
            control = [recipe.source, _right_output(target, case.program), closing]
            yield Proof([recipe.source, closing], control=control, needs_general=True)
