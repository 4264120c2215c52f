"""The closing part of a reproducer, which decides its exit status."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from dataclasses import replace

from qfuzz.crashes.reduce.simpler_ops import STYLED, as_matrix_gate
from qfuzz.crashes.reproducer.evidence import Evidence
from qfuzz.crashes.reproducer.excerpts import assigned_in, operands_of
from qfuzz.crashes.reproducer.standalone import indented
from qfuzz.oracles.conformance import NOT_FINITE
from qfuzz.oracles.limits import wrong_above
from qfuzz.oracles.verdict import Judgement, Kind
from qfuzz.program.form import Block, Call, Gate, Op, Program
from qfuzz.program.library import LIBRARY
from qfuzz.program.walk import inline, rewrite
from qfuzz.targets.compiler import Declined, Recipe
from qfuzz.targets.contract import Keeps
from qfuzz.targets.target import Target
from qfuzz.transforms.unoptimise import simpler_gates

WIDEST_COMPARED_UNITARY = 9
_SERIAL = r"_\d{9,}|(?<=circuit)[-_]\d+|(?<=_loop_i)_\d+"  # names from an address or a running count


def layout_names(evidence: Evidence) -> tuple[str, str, str]:
    """The variables that hold where the qubits start and end, and the output's bits."""
    recipe = evidence.recipe
    if not recipe.source:
        return "initial", "initial", "final_bits"
    assigned = assigned_in(recipe.reload if evidence.exported is not None else f"{recipe.source}\n{recipe.layout}")
    assigned -= set(
        re.findall(r"^(initial(?= = qubits$)|final_bits(?= = bits$))", recipe.layout, re.MULTILINE)
    ) - assigned_in(recipe.reload)
    initial = "initial" if "initial" in assigned else "qubits"
    return initial, "final" if "final" in assigned else initial, "final_bits" if "final_bits" in assigned else "bits"


def meaning(program: Program, failure: Judgement, evidence: Evidence) -> str:
    """Compares `circuit` and `compiled` by the SDK's own matrices."""
    assert evidence.witness is not None
    if has_matrices(evidence):
        return _verdict(
            program, evidence, _by_matrices(failure, evidence, _placed_matrices(evidence)), failure.distance or 1.0
        )
    return _verdict(program, evidence, _by_branches(program, evidence), evidence.witness.distance)


def has_matrices(evidence: Evidence) -> bool:
    assert evidence.output is not None
    is_small = evidence.output.program.num_qubits <= WIDEST_COMPARED_UNITARY
    return evidence.recipe.contract.keeps is Keeps.STATE and is_small and evidence.is_unitary


def is_about_phase(failure: Judgement) -> bool:
    return failure.kind is Kind.GLOBAL_PHASE or failure.symptom == "phase"


def binding_lines(program: Program, evidence: Evidence) -> list[str]:
    if not program.bindings:
        return []
    # Triage leaves several bindings only where none fails alone.
    others = [f"bind(compiled, {dict(other)!r})  # should leave no trace" for other in program.bindings[1:]]
    both = "circuit, compiled = bind(circuit, values), bind(compiled, values)"
    # With no steps the binding itself may be at fault, and `circuit` is a twin that was built from numbers.
    binding = both if evidence.recipe.source else "compiled = bind(compiled, values)"
    return [*others, f"values = {dict(program.bindings[0])!r}", binding]


def _verdict(program: Program, evidence: Evidence, lines: list[str], reached: float) -> str:
    return exit_by_distance([*binding_lines(program, evidence), *lines], reached)


def threshold_for(reached: float) -> float:
    return min(wrong_above(0), reached / 3)


def exit_by_distance(lines: list[str], reached: float) -> str:
    """`lines` set `distance`, which was `reached` in the failing run."""
    verdict = f"sys.exit(1 if distance > {threshold_for(reached):.1g} else 0)"
    return "\n".join([*lines, 'print(f"distance: {distance:.3g}")', verdict])


def _wires(initial: str, final: str) -> str:
    ends = "" if final == initial else f", *{final}"
    return f"wires = list(dict.fromkeys([*{initial}{ends}, *wires_of(compiled)]))"


def _placed_matrices(evidence: Evidence) -> list[str]:
    assert evidence.source is not None and evidence.output is not None
    initial, final, _ = layout_names(evidence)
    width = evidence.source.num_qubits
    lines = ["expected = unitary(circuit, qubits)"]
    if final == initial and evidence.output.program.num_qubits == width:
        lines.append(f"actual = unitary(compiled, {initial})")
    else:
        lines += [_wires(initial, final), f"actual = logical_part(unitary(compiled, wires), wires, {initial}, {final})"]
    return lines


def _by_matrices(failure: Judgement, evidence: Evidence, lines: list[str]) -> list[str]:
    assert evidence.source is not None
    width = evidence.source.num_qubits
    if zeroed := sum(1 << (width - 1 - qubit) for qubit in evidence.zeroed):
        inputs = [index for index in range(1 << width) if not index & zeroed]
        lines.append(f"inputs = {inputs}  # the promise covers these basis states")
        lines.append("expected, actual = expected[:, inputs], actual[:, inputs]")
    if width <= 2:
        lines.append('print("expected:", expected.round(3), "actual:", actual.round(3), sep="\\n")')
    if is_about_phase(failure):
        return [*lines, "distance = np.linalg.norm(actual - expected, 2)  # global phase included"]
    return [*lines, "distance = distance_up_to_phase(expected, actual)"]


def _by_branches(program: Program, evidence: Evidence) -> list[str]:
    witness = evidence.witness
    assert witness is not None
    initial, final, final_bits = layout_names(evidence)
    lines = []
    if len(witness.qubits) < program.num_qubits:
        names = ", ".join(dict.fromkeys(["qubits", initial, final]))
        lines.append(
            f"{names}, = ([wires[i] for i in {list(witness.qubits)}] for wires in [{names}])  # the others are idle"
        )
    if witness.label is not None:
        lines.append(f"state = product_state({witness.label!r})")
    else:
        amplitudes = [complex(round(value.real, 12), round(value.imag, 12)) for value in witness.amplitudes]
        lines.append(f"state = np.array({amplitudes}).reshape({[2] * len(witness.qubits)})")
    if len(program.result_bits) < program.num_bits:
        for name in dict.fromkeys(["bits", final_bits]):
            lines.append(f"{name} = [{name}[i] for i in {list(program.result_bits)}]")
    before, after = "simulate(circuit, qubits, state)", "simulate(compiled, wires, on_wires(state, wires))"
    lines.append(_wires(initial, final))
    if evidence.recipe.contract.keeps is Keeps.STATE:
        lines.append(f"expected = states_by_result({before}, bits, list(qubits), qubits)")
        lines.append(f"actual = states_by_result({after}, {final_bits}, wires, {final})")
    else:
        lines += [f"expected = probabilities({before}, bits)", f"actual = probabilities({after}, {final_bits})"]
    return [*lines, "distance = difference_by_result(expected, actual)"]


def twins(target: Target, program: Program, source: Program) -> Iterator[tuple[str, Program, bool]]:
    """Source that sets the circuit just built beside a twin that must mean the same, and whether the SDK alone says so.

    `source` is the program with its symbols bound.
    """

    def plainly(op: Op) -> Block:
        if isinstance(op, Call) and (body := inline(op)) is not None:
            return rewrite(body, plainly)
        return (replace(op, style=0) if isinstance(op, STYLED) else op,)

    def by_matrix(op: Op) -> Block:
        return ((as_matrix_gate(op) if isinstance(op, Gate | Call) else None) or op,)

    def by_definition(op: Op) -> Block:
        return (simpler_gates(op) if isinstance(op, Gate) and op.name in LIBRARY else None) or (op,)

    def beside(twin: str, how: str) -> str:
        return f"compiled, initial, final_bits = circuit, qubits, bits\n\n# The same, {how}.\n{twin}"

    with contextlib.suppress(Declined):
        if not program.bindings:
            yield beside(target.compiler.render_stepwise(program), "one operation after another"), program, True
    plain = rewrite(source.body, plainly)
    for body, how, independent in (
        (source.body, "with numbers for its symbols", True),
        (plain, "in the plainest words", True),
        (rewrite(plain, by_matrix), "by each operation's defining matrix", False),
        (rewrite(plain, by_definition), "with each object written out", False),  # an SDK may lack wide matrix gates
    ):
        with contextlib.suppress(Declined):
            if (twin := replace(source, body=body)) != program:
                yield beside(target.render(twin), how), twin, independent


def broken_rules(recipe: Recipe, failure: Judgement) -> Iterator[str]:
    """Each of the recipe's checks alone, as a script carries a copy of all that it calls, and then all together."""
    if failure.symptom == "broken layout":
        places = " == ".join(f"len(set({name}))" for name in ("initial", "final") if name in assigned_in(recipe.layout))
        yield f"placed = len(qubits) == {places}\nprint('each qubit has a place:', placed)\nsys.exit(not placed)"
        return
    if failure.symptom == NOT_FINITE:
        yield (
            "broken = [op for op in compiled if re.search(r'\\b(nan|inf)\\b', repr(op))]\n"
            'print(*broken or ["every angle is finite"], sep="\\n")\n'
            "sys.exit(1 if broken else 0)"
        )
        return
    # A script for a failure that comes and goes tries for long, so a check that names the rule goes first.
    alone = sorted(operands_of(recipe.problems), key=lambda check: failure.symptom not in check)
    for check in dict.fromkeys([*alone, f"({recipe.problems})"] if alone[1:] else alone):
        yield (
            f"problems = [problem for problem in {check} if problem.startswith({failure.symptom!r})]\n"
            'print(*problems or ["the output conforms"], sep="\\n")\n'
            "sys.exit(1 if problems else 0)"
        )


def same_text(exported: str, failure: Judgement) -> str:
    """For a fault in exported text that the SDK's own importer cannot show."""
    if re.search(_SERIAL, exported):
        masking = f'qasm_text = re.sub(r"{_SERIAL}", "_N", qasm_text)  # these numbers differ from run to run'
        return f"{masking}\n{same_text(re.sub(_SERIAL, '_N', exported), failure)}"
    lines = [line.strip() for line in exported.splitlines()]
    place = re.search(r"(?:line |:)(\d+)", failure.message) if failure.kind is Kind.INVALID_OUTPUT else None
    if place and 0 < int(place[1]) <= len(lines) and lines[int(place[1]) - 1]:
        return f"faulty = {lines[int(place[1]) - 1]!r}\nsys.exit(1 if faulty in qasm_text else 0)"
    statements = [line for line in lines if line and not line.startswith("//")]
    return (
        f"faulty = {statements!r}\n"
        "statements = [line.strip() for line in qasm_text.splitlines()]\n"
        'sys.exit(1 if [line for line in statements if line and not line.startswith("//")] == faulty else 0)'
    )


def loads(reload: str, by_text: str) -> str:
    return f"try:\n{indented(reload)}\nexcept ImportError:  # no importer is installed\n{indented(by_text)}"


def does_not_load(reload: str, by_text: str) -> str:
    """A rejection counts only while the faulty line is there, and a slip of the script itself never does."""
    return "\n".join(
        [
            f"try:\n{indented(reload)}",
            "except (AttributeError, LookupError, NameError):\n    raise",
            "except Exception as error:  # the SDK rejects its own export, or no importer is installed",
            f"    print(repr(error))\n{indented(by_text)}",
            'print("the export loads")',
        ]
    )
