"""Qiskit's spellings of the library objects."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from qfuzz.program.expressions import format_radians
from qfuzz.program.form import Data
from qfuzz.program.library import MULTI_CONTROLLED, square
from qfuzz.targets.qiskit.gates import CLASSES


@dataclass(frozen=True)
class Instance:
    """One use of an object. `angles` are source text."""

    width: int
    data: Data
    angles: Sequence[str]
    symbolic: bool


@dataclass(frozen=True)
class Spelling:
    """`choices` gives equivalent expressions, the plainest first. With `backwards`, the operands are reversed."""

    choices: Callable[[Instance], list[str]]
    backwards: bool = False


def control_state(values: Sequence[int]) -> str:
    return "" if all(values) else f", ctrl_state={''.join(map(str, reversed(values)))!r}"


def _numbers(values: Sequence[complex]) -> str:
    return repr([complex(value) if value.imag else float(value.real) for value in values])


def _matrix(entries: Sequence[complex]) -> str:
    return f"np.array([{', '.join(_numbers(row) for row in square(entries).tolist())}], dtype=complex)"


def _angles(values: Sequence[float]) -> str:
    return f"[{', '.join(map(format_radians, values))}]"


def _unitary(use: Instance) -> list[str]:
    matrix = _matrix(use.data["matrix"])
    return [f"UnitaryGate({matrix})"] * 3 + [f"UnitaryGate({matrix}, label='matrix')"]


def _pauli_rotation(use: Instance) -> list[str]:
    pauli, angle = f"Pauli({use.data['letters'][::-1]!r})", use.angles[0]
    negated = f"Pauli({'-' + use.data['letters'][::-1]!r})"
    return [
        f"PauliEvolutionGate({pauli}, ({angle}) / 2)",
        f"PauliProductRotationGate({pauli}, {angle})",
        f"PauliProductRotationGate({negated}, -({angle}))",
    ]


def _pauli_evolution(use: Instance) -> list[str]:
    terms = [(letters[::-1], weight) for letters, weight in use.data["terms"]]
    operator, time = f"SparsePauliOp.from_list({terms!r})", use.angles[0]
    formulas = ("LieTrotter(reps=2, cx_structure='fountain')", "SuzukiTrotter(order=2)", "LieTrotter(wrap=True)")
    summands = ", ".join(f"SparsePauliOp({letters!r}, {weight!r})" for letters, weight in terms)
    return [
        f"PauliEvolutionGate({operator}, {time})",
        f"PauliEvolutionGate(SparseObservable.from_list({terms!r}), {time})",
        f"PauliEvolutionGate([{summands}], {time})",
        *(f"PauliEvolutionGate({operator}, {time}, synthesis={formula})" for formula in formulas),
        *([] if use.symbolic or use.width > 4 else [f"HamiltonianGate({operator}.to_matrix(), {time})"]),
    ]


def _state(kind: str) -> Spelling:
    def choices(use: Instance) -> list[str]:
        amplitudes = use.data["amplitudes"]
        found = [f"{kind}({_numbers(amplitudes)})"]
        occupied = [index for index, amplitude in enumerate(amplitudes) if amplitude]
        if len(occupied) == 1:
            label = f"{occupied[0]:0{use.width}b}"
            found += [f"{kind}({occupied[0]}, num_qubits={use.width})", f"{kind}({label!r})"]
        return found

    return Spelling(choices, backwards=True)


def _oracle(kind: str) -> Spelling:
    def choices(use: Instance) -> list[str]:
        table = use.data["table"]
        names = [f"x{index}" for index in range(len(table).bit_length() - 1)]

        def terms(entry: int, inner: str, outer: str) -> str:
            rows = (f"{row:0{len(names)}b}" for row, value in enumerate(table) if value == entry)
            literals = (
                ["~" * (int(digit) != entry) + name for digit, name in zip(row, names, strict=True)] for row in rows
            )
            return outer.join(f"({inner.join(term)})" for term in literals)

        formulas = (terms(1, " & ", " | "), terms(0, " | ", " & "), terms(1, " & ", " ^ ")) if names else ()
        return [f"{kind}({formula!r}, var_order={names!r})" for formula in formulas if formula]

    return Spelling(choices)


def _multi_controlled(base: str) -> Spelling:
    def choices(use: Instance) -> list[str]:
        count, state = use.width - 1, control_state(use.data["values"])
        gate = f"{CLASSES[base]}({', '.join(use.angles)})"
        if not count:
            return [gate]
        dedicated = {"x": f"MCXGate({count}{state})", "p": f"MCPhaseGate({''.join(use.angles)}, {count}{state})"}
        found = [dedicated[base]] * 2 if base in dedicated else []
        if not use.symbolic or count == 1:
            found.append(f"{gate}.control({count}{state}, annotated=False)")
        return [*found, f"{gate}.control({count}{state}, annotated=True)"]

    return Spelling(choices)


def _mcmt(use: Instance) -> list[str]:
    values = use.data["values"]
    return [f"MCMTGate({CLASSES[use.data['gate']]}(), {len(values)}, {use.width - len(values)}{control_state(values)})"]


def _multiplexor(use: Instance) -> list[str]:
    matrices = ", ".join(map(_matrix, use.data["matrices"]))
    return [f"UCGate([{matrices}])"]


SPELLINGS: dict[str, Spelling] = {
    "unitary": Spelling(_unitary, backwards=True),
    "diagonal": Spelling(
        lambda use: [f"DiagonalGate([np.exp(1j * phase) for phase in {_angles(use.data['phases'])}])"], backwards=True
    ),
    "permutation": Spelling(lambda use: [f"PermutationGate({list(use.data['pattern'])})"]),
    "linear_function": Spelling(lambda use: [f"LinearFunction({[list(row) for row in use.data['rows']]})"]),
    "pauli": Spelling(lambda use: [f"PauliGate({use.data['letters'][::-1]!r})"]),
    "pauli_rotation": Spelling(_pauli_rotation),
    "pauli_evolution": Spelling(_pauli_evolution),
    "state_preparation": _state("StatePreparation"),
    "initialize": _state("Initialize"),
    "uniform_superposition": Spelling(
        lambda use: [f"UniformSuperpositionGate({use.data['count']}, {use.width})"] * (use.data["count"] > 1),
        backwards=True,
    ),
    "multiplexor": Spelling(_multiplexor, backwards=True),
    "multiplexed_rotation": Spelling(
        lambda use: [f"UC{CLASSES['r' + use.data['axis']]}({_angles(use.data['angles'])})"], backwards=True
    ),
    "mcmt": Spelling(_mcmt),
    "qft": Spelling(lambda use: [f"QFTGate({use.width})"], backwards=True),
    "modular_adder": Spelling(lambda use: [f"ModularAdderGate({use.width // 2})"]),
    "half_adder": Spelling(lambda use: [f"HalfAdderGate({use.width // 2})"]),
    "multiplier": Spelling(lambda use: [f"MultiplierGate({use.width // 4})"]),
    "comparator": Spelling(
        lambda use: [f"IntegerComparatorGate({use.width - 1}, {use.data['value']!r}, geq={bool(use.data['geq'])})"]
    ),
    "bit_oracle": _oracle("BitFlipOracleGate"),
    "phase_oracle": _oracle("PhaseOracleGate"),
    **{name: _multi_controlled(base) for name, base in MULTI_CONTROLLED.items()},
}
