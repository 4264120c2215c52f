"""Simulators, noise models and the transformers for measurements, against the exact density matrix."""

from __future__ import annotations

from functools import partial
from typing import Any

from qfuzz.targets.cirq.laws.terms import COMMON_CHANNEL, COMMON_GATE, LEVELS, LINE, QUBITS, TURNS, Wires, dimension
from qfuzz.targets.laws.inputs import (
    CHANCE,
    FLAG,
    SEED,
    Choice,
    Form,
    Indices,
    Input,
    Integer,
    Letters,
    ListOf,
    OneOf,
    Sized,
)
from qfuzz.targets.laws.table import Law

_PLACED: dict[str, Any] = {"k": Integer(1, lambda known: min(known["n"], 2)), "at": Wires("k", "n")}
_MEASURED: dict[str, Any] = {**_PLACED, "key": Letters("ab", 1)}
_MASK = ListOf(Choice(False, False, True), "k")
_CONFUSION = "np.eye($d)[[0] * $d] * $p + np.eye($d) * (1 - $p)"
# A key always has the same number of digits.
_MEASURE = "cirq.measure(*$at, key=$key * $k{})".format
_MEASUREMENT = "($at, $key * $k, '', ({}, {}))".format
_INVERTED, _CONFUSED = ", invert_mask=tuple($mask)", f", confusion_map={{(0,): {_CONFUSION}}}"
_STEPS = {
    "gate": Form("$g.on(*$at)", "[($at, '', '', [$g])]", weight=4, **_PLACED, g=Sized(COMMON_GATE, n="k")),
    "channel": Form("$g.on(*$at)", "[($at, '', '', $g)]", weight=2, at=Wires(1, "n"), g=Sized(COMMON_CHANNEL, n=1)),
    **{
        name: Form(
            _MEASURE(_INVERTED),
            f"[{_MEASUREMENT('$mask', None)}]",
            when=when,
            **dict(_MEASURED, k=Choice(k)),
            mask=_MASK,
        )
        for name, k, when in (("measure", 1, None), ("measure_pair", 2, lambda known: known["n"] > 1))
    },
    "confused": Form(_MEASURE(_CONFUSED), f"[{_MEASUREMENT('[0] * $k', _CONFUSION)}]", **_MEASURED, p=CHANCE),
    "feedback": Form(
        f"[{_MEASURE('')}, $g.on(*$to).with_classical_controls($key * $k)]",
        f"[{_MEASUREMENT('[0] * $k', None)}, ($to, '', $key * $k, [$g])]",
        **_MEASURED,
        to=Wires(1, "n"),
        g=Sized(COMMON_GATE, n=1),
    ),
}


def _circuit(*kinds: str, most: int = 4, end: Input | None = None) -> Form:
    steps = ListOf(OneOf(**{kind: _STEPS[kind] for kind in kinds}), 0 if end else 1, most)
    if end:
        return Form("cirq.Circuit($steps, $end)", "appended([], sum($steps, []) + $end)", steps=steps, end=end)
    return Form("cirq.Circuit($steps)", "appended([], sum($steps, []))", steps=steps)


_UNITARY, _MIXING, _ANY = _circuit("gate"), _circuit("gate", "channel"), _circuit(*_STEPS)
_SAMPLED = _circuit(*_STEPS, most=3, end=OneOf(measure=_STEPS["measure"], measure_pair=_STEPS["measure_pair"]))
_BOTH = Form(
    _MEASURE(_INVERTED + _CONFUSED), f"[{_MEASUREMENT('$mask', _CONFUSION)}]", **_MEASURED, mask=_MASK, p=CHANCE
)
_ALL_MEASURED = Form(
    f"cirq.Circuit($steps, cirq.measure_each({LINE}, key_func=lambda wire: str(wire.x)))",
    "appended([], sum($steps, []) + [([wire], str(wire), '', ([0], None)) for wire in range($n)])",
    steps=ListOf(_STEPS["gate"], 1, 3),
)
_NOISE = Sized(COMMON_CHANNEL, n=1)
_OPTIONS = OneOf(
    seed=Form("dict(seed=$seed)", weight=2, seed=SEED),
    unsplit=Form("dict(seed=$seed, split_untangled_states=False)", seed=SEED),
    complex128=Form("dict(seed=$seed, dtype=np.complex128)", seed=SEED),
)
_START = Integer(0, lambda known: dimension(known) - 1)
# The default precision is single.
_law = partial(Law, tolerance=2e-5, n=Choice(2, 1, 2, 2, 3), d=LEVELS)
_on_qubits = partial(_law, d=Choice(2))
_exact = partial(_law, options=_OPTIONS, start=_START)
_GIVEN = f"qubit_order={LINE}, initial_state=$start"
_RUNS = "histories($c, $n, $d, $start)"
_MEAN = f"mean_state({_RUNS})"
_NOISY = "histories(with_noise_moments($c, $noise), $n, $d)"
_OBSERVABLE = f"cirq.PauliString(dict(zip({QUBITS}, $p)))"
_PAULIS = Letters("ZXYI", "n")
_SHOTS = 24  # where Cirq may have to run each by itself
_STATE, _DENSITY = "some_state($d ** $n, $seed)", "some_density($d ** $n, 2, $seed)"
_of_state = partial(_law, k=Integer(1, "n"), axes=Indices("k", "n"), seed=SEED)


def _sampled(name: str, result: str, runs: str = "histories($c, $n, $d)", shots: int = _SHOTS, **more: Any) -> Law:
    return _law(
        name,
        f"counts = record_counts({result}.records)\ncounts",
        f"if_plausible(counts, record_chances({runs}), {shots})",
        **{"c": _SAMPLED, **more},
    )


NOISE = (
    _law(
        "Circuit.with_noise",
        f"noisy = $c.with_noise(cirq.ConstantQubitNoiseModel($noise, prepend=$before))\n"
        f"cirq.DensityMatrixSimulator().simulate(noisy, qubit_order={LINE}).final_density_matrix",
        "mean_state(histories(with_noise_moments($c, $noise, $before), $n, $d))",
        c=_MIXING,
        noise=_NOISE,
        before=FLAG,
    ),
    _law(
        "DensityMatrixSimulator.simulate_moment_steps with noise",
        "*_, last = cirq.DensityMatrixSimulator(noise=$noise, **$options).simulate_moment_steps($c, "
        f"qubit_order={LINE})\n"
        "state = last.density_matrix()\nstate",
        f"nearest_state({_NOISY}, last.measurements, state)",
        c=_ANY,
        noise=_NOISE,
        options=_OPTIONS,
    ),
    _law(
        "DensityMatrixSimulator.simulate with noise",
        f"result = cirq.DensityMatrixSimulator(noise=$noise, **$options).simulate($c, qubit_order={LINE})\n"
        "result.final_density_matrix",
        f"nearest_state({_NOISY}, result.measurements, result.final_density_matrix)",
        c=_circuit("gate", "measure"),
        noise=_NOISE,
        options=_OPTIONS,
    ),
    *(
        _sampled(
            name,
            f"cirq.{kind}(noise=$noise, **$options).run($c, repetitions={shots})",
            _NOISY,
            shots,
            c=circuits,
            noise=_NOISE,
            options=_OPTIONS,
        )
        for name, kind, circuits, shots in (
            ("DensityMatrixSimulator.run with noise", "DensityMatrixSimulator", _ALL_MEASURED, 2000),
            ("terminal measurements with noise", "DensityMatrixSimulator", _circuit("measure", "measure_pair"), 2000),
            ("Simulator.run with noise", "Simulator", _ALL_MEASURED, _SHOTS),
        )
    ),
    _on_qubits(
        "GateSubstitutionNoiseModel",
        "noise = cirq.devices.noise_model.GateSubstitutionNoiseModel(lambda op: op.with_probability($p))\n"
        f"cirq.final_density_matrix($c, noise=noise, qubit_order={LINE})",
        "mean_state(histories([[(*op[:3], weighted([($p, *op[3]), (1 - $p, np.eye(len(*op[3])))])) for op in one] "
        "for one in $c], $n))",
        weight=0.5,
        c=_UNITARY,
        p=CHANCE,
    ),
    _on_qubits(
        "DepolarizingNoiseTransformer",
        "given = cirq.Circuit(cirq.CZ(*$at), cirq.H(*$at[:1]))\n"
        "noisy = DepolarizingNoiseTransformer({tuple(sorted($at)): $p} if $by_pair else $p)(given, "
        "rng=np.random.default_rng($seed))\n"
        "[noisy[0] == given[0], noisy[-1] == given[-1], [list(pauli_weights(matrix_on(one, $n))) != ['I' * $n] "
        "for one in noisy[1:-1]], "
        "len(pauli_weights(matrix_on(noisy[1:-1], $n)))]",
        "[True, True, [True] * int($p), 1]",
        since="1.6",
        weight=0.3,
        n=Integer(2, 3),
        at=Wires(2, "n"),
        p=Choice(1.0, 0.0),
        by_pair=FLAG,
        seed=SEED,
    ),
)

SIMULATION = (
    _exact(
        "DensityMatrixSimulator.simulate",
        f"result = cirq.DensityMatrixSimulator(**$options).simulate($c, {_GIVEN})\nresult.final_density_matrix",
        f"nearest_state({_RUNS}, result.measurements, result.final_density_matrix)",
        weight=3,
        c=_ANY,
    ),
    _exact(
        "Simulator.simulate",
        f"result = cirq.Simulator(**$options).simulate($c, {_GIVEN})\nstate = pure(result.state_vector())\nstate",
        "nearest_state(histories($c, $n, $d, $start, jumps=True), result.measurements, state)",
        weight=3,
        c=_ANY,
    ),
    *(
        _sampled(f"{kind}.run", f"cirq.{kind}(**$options).run($c, repetitions={_SHOTS})", options=_OPTIONS)
        for kind in ("Simulator", "DensityMatrixSimulator")
    ),
    _sampled(
        "MeasurementGate.confusion_map",
        f"cirq.Simulator(seed=$seed).run($c, repetitions={_SHOTS})",
        c=_circuit("gate", "channel", most=2, end=_BOTH),
        seed=SEED,
    ),
    _sampled("cirq.sample", f"cirq.sample_sweep($c, [{{}}], repetitions={_SHOTS}, seed=$seed)[0]", seed=SEED),
    _on_qubits(
        "cirq.final_density_matrix",
        f"cirq.final_density_matrix(cirq.I.on_each({QUBITS}) + $c, qubit_order=$order)",
        "mean_state(histories($c, $n))",
        c=_circuit("gate", "channel", "measure", "feedback"),
        order=OneOf(default=Form("cirq.QubitOrder.DEFAULT", weight=4), qubit_order=Form(QUBITS)),
    ),
    _law("cirq.final_state_vector", f"pure($c.final_state_vector({_GIVEN}))", _MEAN, start=_START, c=_UNITARY),
    _law(
        "defer_measurements with channels",
        "counts = record_counts(cirq.DensityMatrixSimulator(seed=$seed).run(cirq.defer_measurements($c), "
        "repetitions=200).records)\ncounts",
        "if_plausible(counts, record_chances(histories($c, $n, $d)), 200)",
        given=(
            "len(keys := [op[1] for op in sum($c, []) if op[1]]) == len(set(keys)) "
            "and $d ** ($n + len(''.join(keys))) <= 81"
        ),
        weight=2,
        c=_SAMPLED,
        seed=SEED,
    ),
    *(
        _exact(
            f"{kind}.simulate_expectation_values",
            f"cirq.{kind}(**$options).simulate_expectation_values($c, [{_OBSERVABLE}, 2 - {_OBSERVABLE}], {_GIVEN})",
            f"[mean := np.trace(pauli_matrix($p) @ {_MEAN}), 2 - mean]",
            d=Choice(2),
            c=circuits,
            p=_PAULIS,
        )
        for kind, circuits in (("Simulator", _UNITARY), ("DensityMatrixSimulator", _MIXING))
    ),
    *(
        _exact(
            f"{kind} StepResult.sample",
            f"*_, last = cirq.{kind}(**$options).simulate_moment_steps($c, {_GIVEN})\n"
            "counts = row_counts(last.sample($at, 200, seed=$seed))\ncounts",
            f"if_plausible(counts, digit_chances({_MEAN}, $at, $n, $d), 200)",
            c=_UNITARY,
            **_PLACED,
            seed=SEED,
        )
        for kind in ("Simulator", "DensityMatrixSimulator")
    ),
    _exact(
        "Simulator.compute_amplitudes",
        f"pure(cirq.Simulator(**$options).compute_amplitudes($c, list(range($d ** $n)), qubit_order={LINE}))",
        _MEAN,
        start=Choice(0),
        c=_UNITARY,
    ),
    _on_qubits(
        "Simulator.sample_from_amplitudes",
        f"counts = cirq.Simulator().sample_from_amplitudes($c, None, $seed, 200, {LINE})\ncounts",
        "if_plausible(counts, dict(enumerate(np.diag(mean_state(histories($c, $n))).real)), 200)",
        weight=0.5,
        c=_UNITARY,
        seed=SEED,
    ),
    _on_qubits(
        "StateVectorMixin",
        f"*_, last = cirq.Simulator().simulate_moment_steps($c, qubit_order={LINE})\n"
        f"result = cirq.Simulator(split_untangled_states=False).simulate($c, qubit_order={LINE})\n"
        "[last.density_matrix_of($at), result.bloch_vector_of($at[0]), pure(last.state_vector()), "
        "pure(result.get_state_containing_qubit($at[0]).target_tensor), places(result.qubit_map), "
        "result.params.param_dict]",
        "(lambda state: [reduced_state(state, $at, $n), [np.trace(placed_on(pauli_matrix(p), $at[:1], $n) @ state) "
        "for p in 'XYZ'], state, state, list(range($n)), {}])"
        "(mean_state(histories($c, $n)))",
        c=_UNITARY,
        **_PLACED,
    ),
    _on_qubits(
        "Simulator.simulate_sweep",
        f"swept = $c + cirq.Circuit(cirq.X(*$at) ** sympy.Symbol('t')) + $later\n"
        "[pure(one.final_state_vector) for one in cirq.Simulator(**$options).simulate_sweep(swept, cirq.Points('t', "
        f"$t), {LINE})]",
        "[mean_state(histories([*$c, [($at, '', '', [turned(pauli_matrix('X'), t)])], *$later], $n)) for t in $t]",
        c=_UNITARY,
        at=Wires(1, "n"),
        later=_UNITARY,
        t=ListOf(TURNS, 1, 3),
        options=_OPTIONS,
    ),
    _on_qubits(
        "PauliMeasurementGate",
        f"op = cirq.measure_single_paulistring($sign * {_OBSERVABLE}, key='b')\n"
        "op = from_json(op.gate.with_key('a').with_observable(op.gate.observable())).on(*op.qubits)\n"
        f"result = cirq.Simulator(seed=$seed).simulate(cirq.Circuit(op), qubit_order={LINE}, "
        f"initial_state={_STATE}.astype(np.complex64))\n"
        "pure(result.final_state_vector)",
        "(lambda part: pure(part / np.linalg.norm(part)))((np.eye(2 ** $n) + (-1) ** int(result.measurements['a'][0]) "
        f"* $sign * pauli_matrix($p)) @ {_STATE})",
        given="$p.strip('I')",
        p=_PAULIS,
        sign=Choice(1, -1),
        seed=SEED,
    ),
    _of_state(
        "measure_state_vector",
        f"digits, after = cirq.measure_state_vector({_STATE}, $axes, qid_shape=($d,) * $n, seed=$seed)\nafter",
        f"collapsed({_STATE}, $axes, digits, levels=$d)",
        weight=0.5,
    ),
    _of_state(
        "measure_density_matrix",
        f"digits, after = cirq.measure_density_matrix(pure({_STATE}), $axes, qid_shape=($d,) * $n, seed=$seed)\nafter",
        f"pure(collapsed({_STATE}, $axes, digits, levels=$d))",
        weight=0.5,
    ),
    *(
        _of_state(
            f"sample_{kind}",
            f"counts = row_counts(cirq.sample_{kind}({state}, $axes, qid_shape=($d,) * $n, repetitions=500, "
            "seed=$seed))\ncounts",
            f"if_plausible(counts, digit_chances({density}, $axes, $n, $d), 500)",
            weight=0.5,
        )
        for kind, state, density in (
            ("state_vector", _STATE, f"pure({_STATE})"),
            ("density_matrix", _DENSITY, _DENSITY),
        )
    ),
    _on_qubits(
        "ClassicalStateSimulator.simulate",
        "c = cirq.Circuit([[cirq.X, cirq.CNOT, cirq.CSWAP][len(at) - 1](*at) for at in $gates], "
        f"cirq.measure_each({QUBITS}))\n"
        "result = cirq.ClassicalStateSimulator().simulate(c, initial_state=$start)\n"
        f"cirq.big_endian_bits_to_int(result.measurements[str(wire)][0] for wire in {QUBITS})",
        "in_turn([placed_on([pauli_matrix('X'), controlled_pauli('X', 1), controlled_on(wire_permutation([1, 0]), "
        "[[1]], [2])][len(at) - 1], at, $n) for at in $gates], 2 ** $n)[:, $start].argmax()",
        since="1.6",
        weight=0.5,
        gates=ListOf(Form("$at", k=Integer(1, "n"), at=Wires("k", "n")), 0, 5),
        start=_START,
    ),
)
