"""Gates and operations. Their matrices are held to NumPy's, and each further protocol to their own matrix."""

from __future__ import annotations

from functools import partial
from typing import Any

from qfuzz.targets.cirq.laws.terms import (
    CHANNEL,
    COMMON_GATE,
    GATE,
    LINE,
    OPERATION,
    QUBIT_SIZES,
    QUBITS,
    RADIANS,
    SIZES,
    TURNS,
    Meant,
    Wires,
    dimension,
)
from qfuzz.targets.laws.inputs import CHANCE, FLAG, Choice, Form, Integer, Letters, ListOf, OneOf, Real, Sized, alike
from qfuzz.targets.laws.table import Law

_OWN = "matrix_on(op, $n, $d)"
_DECOMPOSED = 1e-6  # matrix gates are decomposed numerically


def _of_operation(name: str, lines: str, expected: str = _OWN, qutrits: bool = True, **more: Any) -> Law:
    sizes = SIZES if qutrits else QUBIT_SIZES
    return Law(name, f"op = $a\n{lines}", expected, **{"depth": 1, **sizes, "a": OPERATION, **more})


def _of_gate(name: str, lines: str, expected: str = "cirq.unitary(gate)", qutrits: bool = True, **more: Any) -> Law:
    return Law(
        name, f"gate = $a\n{lines}", expected, **{"depth": 1, **(SIZES if qutrits else QUBIT_SIZES), "a": GATE, **more}
    )


def _equal_only_if_alike(name: str, test: str, **more: Any) -> Law:
    """Chance would seldom give equal operations, so the other is a relative of the first."""
    relative = OneOf(
        reversed=Form("op.with_qubits(*op.qubits[::-1])"),
        rotated=Form("op.with_qubits(*op.qubits[1:], *op.qubits[:1])"),
        power=Form("cirq.pow(op, $k, op)", k=Choice(-1, 3, 5, -3, 9)),
        other=Form("$b", b=OPERATION),
    )
    return _of_operation(
        name, f"other = $b\nmatrix_on(other if {test} else op, $n, $d)", tolerance=1e-6, b=relative, **more
    )


MATRICES = (
    Law("cirq.unitary", "cirq.unitary($a)", "$a + 0j", depth=2, weight=4, **SIZES, a=GATE),
    Law("Operation._unitary_", "matrix_on($a, $n, $d)", "$a", depth=2, weight=2, **SIZES, a=OPERATION),
    Law(
        "cirq.qid_shape",
        "gate = $a\n[cirq.qid_shape(gate), gate.num_qubits(), cirq.has_unitary(gate), cirq.is_parameterized(gate)]",
        "[[$d] * $n, $n, True, False]",
        **SIZES,
        a=GATE,
    ),
    _of_operation(
        "cirq.decompose_once", "matrix_on(cirq.decompose_once(op, op), $n, $d)", tolerance=_DECOMPOSED, weight=2
    ),
    _of_operation("cirq.decompose", "matrix_on(cirq.decompose(op), $n, $d)", tolerance=_DECOMPOSED, weight=0.5),
    _of_operation(
        "cirq.apply_unitary",
        "start = np.eye($d ** $n, dtype=complex).reshape([$d] * $n + [-1])\n"
        "arguments = cirq.ApplyUnitaryArgs(start, np.full_like(start, np.nan), places(op.qubits))\n"
        "cirq.apply_unitary(op, arguments).reshape($d ** $n, -1)",
        tolerance=_DECOMPOSED,
        weight=3,
    ),
    _of_operation(
        "StateVectorSimulationState",
        f"acted_on(vector_state(some_state($d ** $n, 0), {LINE}), op).target_tensor.ravel()",
        f"{_OWN} @ some_state($d ** $n, 0)",
        tolerance=_DECOMPOSED,
    ),
    _of_operation(
        "cirq.pauli_expansion",
        "weights = cirq.pauli_expansion(op, default=None) if op.qubits else None\n"
        "pauli_sum(weights.items()) if weights else cirq.unitary(op)",
        "cirq.unitary(op)",
        qutrits=False,
        tolerance=1e-7,
        weight=2,
    ),
    _of_operation(
        "cirq.trace_distance_bound",
        "exact = trace_distance(cirq.unitary(op))\nmin(cirq.trace_distance_bound(op), exact)",
        "exact",
        tolerance=1e-7,
        weight=2,
    ),
    _of_operation(
        "cirq.has_stabilizer_effect",
        "not cirq.has_stabilizer_effect(op) or is_clifford(cirq.unitary(op))",
        "True",
        qutrits=False,
    ),
)

ALGEBRA = (
    _of_operation(
        "cirq.pow",
        "power = cirq.pow(op.untagged, $k, None)\n[] if power is None else matrix_on(power, $n, $d)",
        f"[] if power is None else np.linalg.matrix_power({_OWN}, $k)",
        tolerance=1e-7,
        weight=2,
        k=Choice(2, -1, 0, 1, 3, -2),
    ),
    _of_gate(
        "Gate.__pow__",
        "parts = [cirq.pow(gate, $t, None), cirq.pow(gate, 1 - $t, None)]\n"
        "in_turn(map(cirq.unitary, [gate] if None in parts else parts), $d ** $n)",
        tolerance=1e-7,
        weight=2,
        t=Real(-2, 2, (0.5, 0.25, -0.5)),
    ),
    _of_operation(
        "cirq.phase_by",
        "index = $index % len(op.qubits) if op.qubits else None\n"
        "phased = None if index is None else cirq.phase_by(op, $t, index, None)\n"
        "frame = None if phased is None else cirq.Z(op.qubits[index]) ** (2 * $t)\n"
        "matrix_on(op if phased is None else [frame, phased, frame ** -1], $n)",
        qutrits=False,
        phase=False,
        weight=2,
        index=Integer(0, 2),
        t=Real(-1, 1, (0.25, 0.5, 0.125, 0.0)),
    ),
    _of_operation(
        "cirq.commutes",
        "other = $b\nsaid = cirq.commutes(op.untagged, other.untagged, default=None)\n"
        "matrix_on([other, op] if said else [op, other], $n, $d)",
        "matrix_on([op, other], $n, $d)",
        tolerance=1e-4,  # its test is numpy.allclose, whose rtol is 1e-5
        weight=2,
        b=OPERATION,
    ),
    _of_gate(
        "Gate._commutes_",
        "other = $b\nboth = [cirq.unitary(gate), cirq.unitary(other)]\n"
        "in_turn(both[::-1] if cirq.commutes(gate, other, default=None) else both, $d ** $n)",
        "in_turn(both, $d ** $n)",
        tolerance=1e-4,
        b=GATE,
    ),
    _equal_only_if_alike("cirq.value_equality", "op == other", weight=2),
    _equal_only_if_alike("cirq.approx_eq", "cirq.approx_eq(op, other)"),
    _equal_only_if_alike("cirq.equal_up_to_global_phase", "cirq.equal_up_to_global_phase(op, other)", phase=False),
    *(
        _of_gate(
            name,
            f"copy = {copy}\n[cirq.unitary(copy), copy == gate]",
            "[cirq.unitary(gate), True]",
            weight=weight,
        )
        for name, copy, weight in (
            ("Gate._json_dict_", "from_json(gate)", 2),
            ("Gate.__repr__", "from_repr(gate)", 1),
            ("Gate.__reduce__", "pickle.loads(pickle.dumps(gate))", 0.3),
        )
    ),
    _of_operation("Operation._json_dict_", "matrix_on(from_json(op), $n, $d)"),
)

_symbolic = partial(Law, depth=1, **SIZES, symbolic=Choice(1))
_BOUND = "cirq.resolve_parameters({}, {{'t': 2}})".format
SYMBOLS = (
    _symbolic("cirq.resolve_parameters", f"matrix_on({_BOUND('$a')}, $n, $d)", "$a", weight=3, a=OPERATION),
    _symbolic(
        "cirq.parameter_names",
        f"op = $a\n[bool(cirq.parameter_names(op)), cirq.is_parameterized({_BOUND('op')})]",
        "[cirq.is_parameterized(op), False]",
        a=OPERATION,
    ),
    _symbolic(
        "decompose_once with symbols",
        f"op = $a\nmatrix_on({_BOUND('list(cirq.decompose_once(op, [op]))')}, $n, $d)",
        f"matrix_on({_BOUND('op')}, $n, $d)",
        tolerance=_DECOMPOSED,
        a=OPERATION,
    ),
    _symbolic(
        "protocols with symbols",
        "gate = $a\nis_symbolic = cirq.is_parameterized(gate)\n"
        "[cirq.unitary(gate, None) is None, cirq.has_unitary(gate), cirq.trace_distance_bound(gate) >= 0]",
        "[not cirq.has_unitary(gate), cirq.has_unitary(gate) or not is_symbolic, True]",
        a=GATE,
    ),
    _symbolic(
        "Gate._json_dict_ with symbols",
        f"gate = $a\ncirq.unitary({_BOUND('from_json(gate)')})",
        f"cirq.unitary({_BOUND('gate')})",
        a=GATE,
    ),
    _symbolic(
        "RandomGateChannel._resolve_parameters_",
        f"superoperator(cirq.kraus({_BOUND('$a')}))",
        "superoperator($a)",
        tolerance=1e-7,
        weight=0.3,
        a=CHANNEL,
    ),
)

_FORMULA = OneOf(variable=Form("sympy.Symbol('x' + str($i))", "x[$i]", i=Integer(0, lambda known: known["n"] - 1)))
_FORMULA.grow(
    negation=Form("~$a", "1 - $a", a=_FORMULA),
    **{
        name: Form(f"$a {sign} $b", a=_FORMULA, b=_FORMULA)
        for name, sign in (("both", "&"), ("either", "|"), ("xor", "^"))
    },
)
_TRUTH = "np.array([sum($f) for x in itertools.product([0, 1], repeat=$n)], float)"
_FORMULAS: dict[str, Any] = {"n": Integer(1, 4), "f": ListOf(_FORMULA, 1, 3)}
_NOT_CONSTANT = "all(len(set(column)) > 1 for column in zip(*[$f for x in itertools.product([0, 1], repeat=$n)]))"
_ONE_QUBIT = Sized(COMMON_GATE, n=1, d=2)
_ROTATION = "evolution(pauli_matrix('{}'), {} / 2)".format
_ZYZ = f"{_ROTATION('Z', '$c')} @ {_ROTATION('Y', '$b')} @ {_ROTATION('Z', '$a')}"
_EULER = alike("abc", RADIANS)
_PHASES = ListOf(RADIANS, 2)
_TWO_Z = "np.kron(*[evolution(pauli_matrix('Z'), angle / 2) for angle in {}])".format

CONSTRUCTORS = (
    Law(
        "BooleanHamiltonianGate",
        "names = [f'x{index}' for index in range($n)]\n"
        "cirq.unitary(from_json(cirq.BooleanHamiltonianGate(names, list(map(str, $f)), $a)))",
        # Its two docstrings disagree. The class's has the right factor, and the constructor's the right sign.
        f"np.diag(np.exp(-0.5j * $a * {_TRUTH}))",
        given=_NOT_CONSTANT,
        phase=False,
        **_FORMULAS,
        a=RADIANS,
    ),
    Law(
        "PauliSum.from_boolean_expression",
        f"wires = {{f'x{{wire.x}}': wire for wire in {QUBITS}}}\n"
        "sum(cirq.PauliSum.from_boolean_expression(one, wires) for one in $f).matrix(wires.values())",
        f"np.diag({_TRUTH})",
        given=_NOT_CONSTANT,
        **_FORMULAS,
    ),
    Law(
        "UniformSuperpositionGate",
        "gate = cirq.UniformSuperpositionGate($m, $n)\n"
        "[cirq.unitary(gate)[:, 0], gate.m_value, from_json(gate) == gate]",
        "[(np.arange(2 ** $n) < $m) / $m ** 0.5, $m, True]",
        requires="UniformSuperpositionGate",
        n=Integer(1, 4),
        m=Integer(1, dimension),
    ),
    Law(
        "ArithmeticGate",
        "[cirq.unitary(AddTo($shape, $k)), cirq.unitary(AddTo($shape, [2]))]",
        "[np.roll(np.eye(np.prod($shape)), $k, 0), sum(np.kron(np.roll(np.eye(np.prod($shape)), bit, 0), "
        "pure(np.eye(2)[bit])) for bit in (0, 1))]",
        shape=ListOf(Choice(2, 3), 1, 3),
        k=Integer(0, 20),
    ),
    Law(
        "ControlledGate on qudits",
        "cirq.unitary($a.controlled(control_values=$v, control_qid_shape=(3, 2)))",
        "controlled_on($a, [$v], [3, 2])",
        **SIZES,
        v=Form("[$i, $j]", i=Integer(0, 2), j=Integer(0, 1)),
        a=COMMON_GATE,
    ),
    *(
        Law(
            f"{kind}.{method}",
            f"gate = cirq.{kind}(exponent=$t, global_shift=$s)\ncirq.unitary(gate.{method}())",
            f"turned(pauli_matrix('{kind[0]}'), $t, {shift})",
            weight=0.3,
            t=TURNS,
            s=Real(),
        )
        for kind in ("XPowGate", "YPowGate", "ZPowGate")
        for method, shift in (("in_su2", -0.5), ("with_canonical_global_phase", 0))
    ),
    Law(
        "XPowGate.phase_exponent",
        "phased_x($t, (cirq.X ** $t).phase_exponent) @ phased_x($t, (cirq.Y ** $t).phase_exponent)",
        "turned(pauli_matrix('X'), $t) @ turned(pauli_matrix('Y'), $t)",
        since="1.5",
        weight=0.3,
        t=TURNS,
    ),
    Law(
        "PhasedXZGate.from_zyz_angles",
        "cirq.unitary(cirq.PhasedXZGate.from_zyz_angles($a, $b, $c))",
        _ZYZ,
        phase=False,
        **_EULER,
    ),
    Law(
        "QasmUGate",
        "cirq.unitary(from_json(cirq.circuits.qasm_output.QasmUGate($b / pi, $c / pi, $a / pi)))",
        _ZYZ,
        phase=False,
        **_EULER,
    ),
    Law(
        "PhasedXZGate.with_z_exponent",
        "cirq.unitary(cirq.PhasedXZGate(x_exponent=$x, z_exponent=1, axis_phase_exponent=$p).with_z_exponent($z))",
        "turned(pauli_matrix('Z'), $z) @ phased_x($x, $p)",
        **alike("xzp", TURNS),
    ),
    Law(
        "PhasedFSimGate.from_fsim_rz",
        "gate = cirq.PhasedFSimGate.from_fsim_rz($a, $b, $before, $after)\n"
        "again = cirq.PhasedFSimGate.from_fsim_rz(gate.theta, gate.phi, gate.rz_angles_before, gate.rz_angles_after)\n"
        "[cirq.unitary(gate), cirq.unitary(again)]",
        f"[{_TWO_Z('$after')} @ phased_fsim($a, phi=$b) @ {_TWO_Z('$before')}] * 2",
        phase=False,
        a=RADIANS,
        b=RADIANS,
        before=_PHASES,
        after=_PHASES,
    ),
    Law(
        "PhasedFSimGate.from_matrix",
        "cirq.unitary(cirq.PhasedFSimGate.from_matrix(phased_fsim(*$a)), None)",
        "phased_fsim(*$a)",
        since="1.5",
        tolerance=1e-7,
        a=ListOf(RADIANS, 1, 5),
    ),
    Law(
        "ParallelGate.with_gate",
        "cirq.unitary(cirq.parallel_gate_op(cirq.X, cirq.q(0)).gate.with_gate($a).with_num_copies($k))",
        "tensor(*[$a] * $k) + 0j",
        k=Integer(1, 3),
        a=_ONE_QUBIT,
    ),
    Law(
        "ParallelGate on qudits",
        "cirq.qid_shape(cirq.ParallelGate($a, 2))",
        "[$d] * 2",
        weight=0.3,
        n=Choice(1),
        d=Choice(2, 3),
        a=COMMON_GATE,
    ),
    Law(
        "DensePauliString.controlled",
        "cirq.unitary(cirq.DensePauliString($p).controlled())",
        "controlled_on(pauli_matrix($p), [[1]], [2])",
        weight=0.3,
        p=Letters("XYZI", 2),
    ),
    Law(
        "Gate.on_each",
        f"matrix_on([$a.on_each({QUBITS}), cirq.CZ.on_each(zip({QUBITS}, {QUBITS}[1:]))], $n)",
        "in_turn([placed_on(controlled_pauli('Z', 1), [i, i + 1], $n) for i in range($n - 1)], "
        "2 ** $n) @ tensor(*[$a] * $n)",
        n=Integer(1, 3),
        a=_ONE_QUBIT,
    ),
    Law(
        "GateOperation.with_gate",
        "matrix_on($a.on(*$at).with_gate(cirq.MatrixGate($b, qid_shape=[$d] * $n).with_name('U')), $n, $d)",
        "placed_on($b, $at, $n, $d)",
        **SIZES,
        at=Wires("n", "n"),
        a=COMMON_GATE,
        b=Meant(COMMON_GATE),
    ),
    Law(
        "cirq.qft",
        "matrix_on(cirq.qft(*$at, inverse=$inverted), $n)",
        "placed_on(dagger(fourier($n)) if $inverted else fourier($n), $at, $n)",
        n=Integer(1, 4),
        at=Wires("n", "n"),
        inverted=FLAG,
    ),
    Law(
        "decomposition with ancillas",
        "op = ThroughAncilla($t).on(*$at)\n"
        f"[matrix_on(op, $n) @ some_state(2 ** $n, 0), acted_on(vector_state(some_state(2 ** $n, 0), {QUBITS}), "
        "op).target_tensor.ravel(), "
        f"acted_on(density_state(pure(some_state(2 ** $n, 0)), {QUBITS}), op).target_tensor.reshape(2 ** $n, -1)]",
        "[(v := placed_on(turned(pauli_matrix('Z'), $t), $at, $n) @ some_state(2 ** $n, 0)), v, pure(v)]",
        tolerance=1e-6,
        n=Integer(1, 3),
        at=Wires(1, "n"),
        t=TURNS,
    ),
)

_channel = partial(Law, depth=2, tolerance=1e-7, n=Choice(1, 1, 1, 2), d=SIZES["d"], a=CHANNEL)
_START = "some_density($d ** $n, 2, 0)"
CHANNELS = (
    _channel("cirq.kraus", "superoperator(cirq.kraus($a))", "superoperator($a)", weight=2),
    _channel(
        "cirq.mixture",
        "channel = $a\nsuperoperator(weighted(cirq.mixture(channel)) "
        "if cirq.has_mixture(channel) else cirq.kraus(channel))",
        "superoperator($a)",
    ),
    _channel(
        "DensityMatrixSimulationState",
        f"acted_on(density_state({_START}, {LINE}), $a.on(*$at)).target_tensor.reshape($d ** $n, -1)",
        f"after_channel([placed_on(one, $at, $n, $d) for one in $a], {_START})",
        weight=2,
        at=Wires("n", "n"),
    ),
    _channel(
        "Circuit._superoperator_",
        "cirq.Circuit($a.on(*$at), $b.on(*$at[:1]))._superoperator_()",
        "superoperator(placed_on(one, $at[:1], $n) for one in $b) @ superoperator(placed_on(one, $at, $n) "
        "for one in $a)",
        d=Choice(2),
        at=Wires("n", "n"),
        b=Sized(CHANNEL, n=1),
    ),
    *(
        _channel(
            f"{name} of a channel",
            f"channel = $a\ncopy = {copy}(channel)\n[superoperator(cirq.kraus(copy)), cirq.approx_eq(copy, channel)]",
            "[superoperator($a), True]",
        )
        for name, copy in (("to_json", "from_json"), ("repr", "from_repr"))
    ),
    Law(
        "AsymmetricDepolarizingChannel",
        "channel = cirq.asymmetric_depolarize(*$p)\n[channel.p_i, channel.p_x, channel.p_y, channel.p_z]",
        "[1 - sum($p), *$p]",
        weight=0.2,
        p=ListOf(Real(0, 0.33), 3),
    ),
    Law(
        "MixedUnitaryChannel.from_mixture",
        "superoperator(cirq.kraus(cirq.MixedUnitaryChannel.from_mixture(cirq.depolarize($p))))",
        "superoperator(depolarizing($p, 1))",
        weight=0.2,
        p=CHANCE,
    ),
)
