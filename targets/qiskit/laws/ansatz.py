"""The library's circuits with symbols, each bound to some angles and held to the product of its layers."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from qfuzz.targets.laws.inputs import FLAG, SEED, Choice, Form, Integer, Letters, ListOf, OneOf, Real
from qfuzz.targets.laws.table import Law
from qfuzz.targets.qiskit.laws.common import LABEL

_REPS = Integer(1, 3)
_STRATEGY = Choice("full", "linear", "reverse_linear", "pairwise", "circular", "sca")
_LAYOUT = "entanglement=$strategy, reps=$reps, insert_barriers=$barriers"
_LAYERS = f"{_LAYOUT}, skip_final_rotation_layer=$skip"
_SHAPE: dict[str, Any] = {"n": Integer(2, 4), "strategy": _STRATEGY, "reps": _REPS, "barriers": FLAG}
_CX = "lambda angles: CXGate()"
_ENTANGLER = OneOf(
    cx=Form("'cx'", _CX),
    cz=Form("CZGate()", "lambda angles: CZGate()"),
    crx=Form("'crx'", "lambda angles: CRXGate(next(angles))"),
    rzz=Form("['rzz']", "lambda angles: RZZGate(next(angles))"),
)
_AXES: dict[str, Any] = {"k": Integer(1, 2), "axes": Letters("YZX", "k")}
_ROTATIONS = "['r' + axis for axis in $axes.lower()]"
_EXCHANGE = "lambda angles: evolution(pauli_sum([('XX', 1), ('YY', 1)]), next(angles) / 2)"
_MODE = OneOf(
    iswap=Form("'iswap'", _EXCHANGE),
    fsim=Form("'fsim'", f"lambda angles: ({_EXCHANGE})(angles) @ CPhaseGate(next(angles)).to_matrix()"),
)
_WORD = OneOf(single=Form("$x", x=Letters("ZXY", 1)), pair=Form("$x", x=Letters("ZXY", 2)))
_PAULI = Form("SparsePauliOp('Z' + $x)", "'Z' + $x", x=LABEL)
_COST = Form(
    "SparsePauliOp.from_list($x)",
    "pauli_sum($x)",
    x=ListOf(Form("'Z' + $x, $c", x=Letters("IZ", "n"), c=Real(0.2, 2)), 1, 3),
)
_MIXER = OneOf(
    default=Form("None", "sum(on_qubits(pauli_matrix('X'), [at], $n + 1) for at in range($n + 1))"),
    pauli=Form("SparsePauliOp('X' + $x)", "pauli_matrix('X' + $x)", x=LABEL),
)


def _bound(names: str, arguments: str, meaning: str, phase: bool = True, **inputs: Any) -> Iterator[Law]:
    """For a function, and for the class that it succeeds."""
    for name in names.split():
        actual = f"operator_of(with_angles({name}({arguments}), $seed))"
        yield Law(name, actual, meaning, requires=name, phase=phase, **inputs, seed=SEED)


def _layers(names: str, arguments: str, axes: str, entangler: str, /, **inputs: Any) -> Iterator[Law]:
    meaning = f"layered($n, {axes}, {entangler}, $strategy, $reps, $skip, $seed)"
    given = "$n > 2 or $strategy != 'sca'"  # the documentation leaves open what alternates on a single pair
    return _bound(names, f"$n, {arguments}{_LAYERS}", meaning, given=given, **_SHAPE, skip=FLAG, **inputs)


def _features(names: str, arguments: str, paulis: str, alpha: str, /, **inputs: Any) -> Iterator[Law]:
    meaning = f"feature_encoding($n, {paulis}, $strategy, $reps, {alpha}, $seed)"
    return _bound(
        names, f"$n, {arguments}", meaning, phase=False, given="$n > 2 or $strategy != 'sca'", **_SHAPE, **inputs
    )


ANSATZES = (
    *_layers("n_local TwoLocal", f"{_ROTATIONS}, $entangler, ", "$axes", "$entangler", **_AXES, entangler=_ENTANGLER),
    *_layers("efficient_su2 EfficientSU2", f"{_ROTATIONS}, ", "$axes", _CX, **_AXES),
    *_layers("real_amplitudes RealAmplitudes", "", "'Y'", _CX),
    *_layers("excitation_preserving ExcitationPreserving", "$mode, ", "'Z'", "$mode", mode=_MODE),
    *_features(
        "pauli_feature_map PauliFeatureMap",
        f"{_LAYOUT}, paulis=$x, alpha=$alpha",
        "$x",
        "$alpha",
        x=ListOf(_WORD, 1, 2),
        alpha=Real(),
    ),
    *_features("zz_feature_map ZZFeatureMap", _LAYOUT, "['Z', 'ZZ']", "2"),
    *_features("z_feature_map ZFeatureMap", "reps=$reps, insert_barriers=$barriers", "['Z']", "2"),
    *_bound(
        "evolved_operator_ansatz EvolvedOperatorAnsatz",
        "$x, $reps, flatten=$flat, insert_barriers=$barriers",
        "evolved_in_turn($x * $reps, some_angles($seed))",
        n=Integer(0, 2),
        x=ListOf(_PAULI, 1, 3),
        reps=_REPS,
        flat=FLAG,
        barriers=FLAG,
    ),
    *_bound(
        "hamiltonian_variational_ansatz",
        "$x, $reps",
        "evolved_in_turn($x * $reps, some_angles($seed))",
        n=Integer(0, 2),
        x=ListOf(_PAULI, 1, 3),
        reps=_REPS,
    ),
    *_bound(
        "qaoa_ansatz QAOAAnsatz",
        "$cost, $reps, mixer_operator=$mixer, flatten=$flat",
        "alternating($cost, $mixer, $reps, $seed)",
        n=Integer(0, 2),
        cost=_COST,
        mixer=_MIXER,
        reps=_REPS,
        flat=FLAG,
    ),
    Law(
        "NLocal attributes",
        "layers = reassigned(RealAmplitudes($old, 'full', 1), num_qubits=$n, entanglement=$strategy, reps=$reps,"
        " insert_barriers=$barriers)\n"
        "[operator_of(with_angles(layers, $seed)), layers.num_parameters_settable, len(layers.parameter_bounds) > 0]",
        f"[layered($n, 'Y', {_CX}, $strategy, $reps, False, $seed), $n * ($reps + 1), True]",
        given="$n > 2 or $strategy != 'sca'",
        requires="RealAmplitudes",
        **_SHAPE,
        old=Integer(2, 3),
        seed=SEED,
    ),
)
