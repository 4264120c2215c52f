"""Aer's noise channels, its own binding of symbols, and the samplers and estimators, against exact states."""

from __future__ import annotations

from typing import Any

from qfuzz.targets.laws.inputs import (
    ANGLE,
    CHANCE,
    FLAG,
    SEED,
    Choice,
    Form,
    Indices,
    Integer,
    ListOf,
    OneOf,
    Real,
    Sized,
)
from qfuzz.targets.laws.table import Law
from qfuzz.targets.qiskit.laws.algebra import channel_products
from qfuzz.targets.qiskit.laws.common import GATES, LABEL, STANDARD, placed

# By Hoeffding's bound, a right share is this far off with a chance of 3e-13.
SHOTS, FAR = 3000, 0.07


def _single(call: str, meaning: str, **parts: Any) -> Form:
    return Form(f"noise.{call}", meaning, when=lambda known: known["n"] == 1, **parts)


_HALF, _TIME = Real(0, 0.5, (0.0, 0.5)), Real(0.1, 3, (1.0,))
_UNITARY = "some_unitary(2**$n, $seed)"
_MIXED = "[(product_of($n, $x), $p), (pauli_matrix($y), 1 - $p)]"
_TWO_PAULIS = "mixture([(pauli_matrix($x), $p), (pauli_matrix($y), 1 - $p)])"
_ERROR = OneOf(
    depolarizing_error=Form("noise.depolarizing_error($p, $n)", "depolarised($p, $n)", p=CHANCE),
    pauli_error=Form("noise.pauli_error([($x, $p), ($y, 1 - $p)])", _TWO_PAULIS, x=LABEL, y=LABEL, p=CHANCE),
    PauliError=Form(
        "noise.PauliError([$x, $y], [$p, 1 - $p]).to_quantum_error()", _TWO_PAULIS, x=LABEL, y=LABEL, p=CHANCE
    ),
    PauliLindbladError=Form(
        "noise.PauliLindbladError($x, $rates).to_quantum_error()",
        "lindblad($x, $rates)",
        x=ListOf(LABEL, 2),
        rates=ListOf(CHANCE, 2),
    ),
    kraus_error=Form(
        "noise.kraus_error(some_kraus(2**$n, 2, $seed), $canonical)",
        "some_kraus(2**$n, 2, $seed)",
        seed=SEED,
        canonical=FLAG,
    ),
    coherent_unitary_error=Form(f"noise.coherent_unitary_error({_UNITARY})", f"[{_UNITARY}]", seed=SEED),
    reset_error=_single("reset_error($p, $q)", "sometimes_reset($p, $q)", p=_HALF, q=_HALF),
    amplitude_damping_error=_single(
        "amplitude_damping_error($p, $q, $canonical)", "damped($p, 0, $q)", p=CHANCE, q=CHANCE, canonical=FLAG
    ),
    phase_damping_error=_single("phase_damping_error($p, $canonical)", "damped(0, $p, 0)", p=CHANCE, canonical=FLAG),
    phase_amplitude_damping_error=_single(
        "phase_amplitude_damping_error($p, $q, $r)", "damped($p, $q, $r)", p=_HALF, q=_HALF, r=CHANCE
    ),
    thermal_relaxation_error=_single(
        "thermal_relaxation_error($t1, $t1 * $ratio, $t, $q)",
        "relaxed($t1, $t1 * $ratio, $t, $q)",
        t1=_TIME,
        ratio=Real(0.1, 2, (1.0, 2.0)),
        t=_TIME,
        q=CHANCE,
    ),
)
_ERROR.grow(**channel_products(_ERROR))
_ERROR.grow(
    compose_front=Form("$a.compose($b, front=True)", "products($a, $b)", a=_ERROR, b=_ERROR)
)  # it takes no qubits

_NOISY = """\
from qiskit_aer import AerSimulator, noise
model = noise.NoiseModel()
model.add_all_qubit_quantum_error($everywhere, ['rx', 'h'])
model.add_quantum_error($here, 'h', [0], warnings=False)
model.add_quantum_error($paired, 'cx', $pair)
qc = circuit_of($n, $gates)
"""
_NOISY_STATE = (
    "noisy_state($n, $gates, {'rx': $everywhere, 'h': $everywhere, ('h', 0): $here, ('cx', *$pair): $paired})"
)
_MODEL: dict[str, Any] = {
    "depth": 1,
    "given": "not np.allclose(superoperator($here), np.eye(4), atol=1e-4)",  # Aer ignores an error that does nothing
    "n": Integer(2, 3),
    "gates": ListOf(placed("H", "RX", "CX", "S"), 1, 7),
    "everywhere": Sized(_ERROR, n=1),
    "here": Sized(_ERROR, n=1),
    "paired": Sized(_ERROR, n=2),
    "pair": Indices(2, "n"),
}
_METHOD = Choice("statevector", "density_matrix", "matrix_product_state", "automatic")
_OBSERVABLE = ListOf(Form("$x, $c", x=LABEL, c=Real(0.1, 2)), 1, 3)

# Symbols take a value from each of two points. These are the gates with angles that Aer runs.
_ROTATIONS = [name for name, (_, angles) in STANDARD.items() if angles and name not in ("XXPlusYY", "XXMinusYY")]
_SYMBOL = OneOf(
    a=Form("a", "x", weight=2),
    b=Form("b", "y"),
    number=Form("$k", k=ANGLE),
    scaled=Form("$k * a + b", "$k * x + y", k=Real(0.5, 3)),
)
_WITH_SYMBOLS = """\
a, b = Parameter('a'), Parameter('b')
qc = circuit_of($n, [(UGate(1, 2, 3), [qubit]) for qubit in range($n)] + $gates)
qc.ry(a, 0)
qc.rx(b, $n - 1)
"""
_BOUND_STATES = (
    "[product_of($n, [(UGate(1, 2, 3), [qubit]) for qubit in range($n)] + $gates"
    " + [(RYGate(x), [0]), (RXGate(y), [$n - 1])])[:, 0] for x, y in $points]"
)
_SYMBOLS: dict[str, Any] = {
    "n": Integer(1, 3),
    "gates": ListOf(placed("H", "CX", "CCX", *_ROTATIONS, angle=_SYMBOL), 1, 4),
    "points": ListOf(ListOf(Real(), 2), 1, 2),
}
_FEW_SYMBOLS = {**_SYMBOLS, "gates": ListOf(placed("RZ", "U", "CX", "RZZ", "CPhase", angle=_SYMBOL), 0, 2)}
_ESTIMATES = f"[np.vdot(one, pauli_sum($terms) @ one) for one in {_BOUND_STATES}]"
_ESTIMATING = ".run([(qc, SparsePauliOp.from_list($terms), $points)]).result()[0].data.evs"
_SAMPLING = (
    f".run([(qc, $points)], shots={SHOTS}).result()[0].data.meas\n"
    "[shares_of(drawn.get_counts(at), $n) for at in range(len($points))]"
)
_CHANCES = f"[abs(one) ** 2 for one in {_BOUND_STATES}]"


def _aer(name: str, actual: str, expected: str, **more: Any) -> Law:
    return Law(name, actual, expected, **{"requires": "qiskit-aer", "tolerance": 1e-6, **more})


SIMULATION = (
    _aer(
        "QuantumError",
        "from qiskit_aer import noise\nSuperOp($a).data",
        "superoperator($a)",
        depth=1,
        weight=3,
        n=Integer(1, 2),
        a=_ERROR,
    ),
    _aer(
        "mixed_unitary_error",
        f"from qiskit_aer import noise\nSuperOp(noise.mixed_unitary_error({_MIXED})).data",
        f"superoperator(mixture({_MIXED}))",
        n=Integer(1, 2),
        x=GATES,
        y=LABEL,
        p=CHANCE,
    ),
    _aer(
        "NoiseModel",
        _NOISY + "qc.save_density_matrix()\n"
        "simulator = AerSimulator(method='density_matrix', noise_model=model, fusion_threshold=$fusion_from)\n"
        "simulator.run(qc).result().data()['density_matrix'].data",
        _NOISY_STATE,
        weight=2,
        **_MODEL,
        fusion_from=Choice(14, 1),
    ),
    _aer(
        "NoiseModel by shots",
        _NOISY + "model.add_all_qubit_readout_error([[1 - $p, $p], [$q, 1 - $q]])\nqc.measure_all()\n"
        "simulator = AerSimulator(method=$method, noise_model=model, seed_simulator=$seed, max_parallel_threads=1)\n"
        f"shares_of(simulator.run(qc, shots={SHOTS}).result().get_counts(), $n)",
        f"on_each([[1 - $p, $q], [$p, 1 - $q]], $n) @ np.diag({_NOISY_STATE})",
        tolerance=FAR,
        weight=0.2,
        **_MODEL,
        p=_HALF,
        q=_HALF,
        method=_METHOD,
        seed=SEED,
    ),
    _aer(
        "AerSimulator.run with parameter_binds",
        f"from qiskit_aer import AerSimulator\n{_WITH_SYMBOLS}qc.save_density_matrix()\n"
        "simulator = AerSimulator(method=$method, runtime_parameter_bind_enable=$at_runtime)\n"
        "result = simulator.run(qc, parameter_binds=[dict(zip([a, b], np.transpose($points).tolist()))]).result()\n"
        "[result.data(at)['density_matrix'].data for at in range(len($points))]",
        f"list(map(projector, {_BOUND_STATES}))",
        weight=3,
        **_SYMBOLS,
        method=_METHOD,
        at_runtime=FLAG,
    ),
    _aer(
        "Aer EstimatorV2",
        f"from qiskit_aer.primitives import EstimatorV2\n{_WITH_SYMBOLS}EstimatorV2(){_ESTIMATING}",
        _ESTIMATES,
        **_FEW_SYMBOLS,
        terms=_OBSERVABLE,
    ),
    _aer(
        "Aer SamplerV2",
        f"from qiskit_aer.primitives import SamplerV2\n{_WITH_SYMBOLS}qc.measure_all()\n"
        f"drawn = SamplerV2(seed=$seed){_SAMPLING}",
        _CHANCES,
        tolerance=FAR,
        weight=0.3,
        **_FEW_SYMBOLS,
        seed=SEED,
    ),
    Law(
        "StatevectorEstimator",
        f"{_WITH_SYMBOLS}StatevectorEstimator(){_ESTIMATING}",
        _ESTIMATES,
        **_FEW_SYMBOLS,
        terms=_OBSERVABLE,
    ),
    Law(
        "StatevectorSampler",
        f"{_WITH_SYMBOLS}qc.measure_all()\ndrawn = StatevectorSampler(seed=$seed){_SAMPLING}",
        _CHANCES,
        tolerance=FAR,
        weight=0.2,
        **_FEW_SYMBOLS,
        seed=SEED,
    ),
)
