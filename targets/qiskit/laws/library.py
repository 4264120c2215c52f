"""The gates, classes and functions of Qiskit's circuit library, each with its documented matrix."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import Any

from qfuzz.targets.laws.inputs import (
    ANGLE,
    FLAG,
    SEED,
    Choice,
    Form,
    Indices,
    Integer,
    Letters,
    ListOf,
    OneOf,
    Real,
    Sized,
)
from qfuzz.targets.laws.table import Law
from qfuzz.targets.qiskit.laws.common import (
    BASIS_STATE,
    CIRCUIT,
    GATES,
    LABEL,
    ORDER,
    SOME_QUBITS,
    STANDARD,
    gate_call,
    states,
)
from qfuzz.targets.qiskit.laws.objects import CONTROLS
from qfuzz.targets.qiskit.laws.objects import object_laws as _object

_N, _SMALL, _WIDE = Integer(1, 3), Integer(1, 2), Integer(2, 4)
_AXIS = Choice("Y", "X", "Z")
_NUMBER = Real(-2, 2, (0.0, 1.0, -1.0))
_ANGLES = ListOf(ANGLE, states("n"))
_MANY_CONTROLS: dict[str, Any] = {"k": Integer(1, 5), "state": Integer(0, states("k", 1))}
_MCX = "controlled(pauli_matrix('X'), $k, $state)"
_UNITARY = OneOf(
    random=Form("some_unitary(2**$n, $seed)", seed=SEED), of_gates=Form("product_of($n, $gates)", gates=GATES)
)
_TARGETS = ("XGate()", "HGate()", "ZGate()", "SGate()", "RYGate(0.7)", "PhaseGate(-2)", "UGate(1, 2, 3)")
_ONE_QUBIT_GATE = Choice(*range(len(_TARGETS)), write=_TARGETS.__getitem__)  # by number, so as to be in no trigger

# Each controlled standard gate, with the gate that it controls and its number of controls.
_CONTROLLED = {
    **{
        f"C{name}": (name, 1)
        for name in ("X", "Y", "Z", "H", "S", "Sdg", "SX", "Swap", "RX", "RY", "RZ", "Phase", "U1", "U3")
    },
    **{"CCX": ("X", 2), "CCZ": ("Z", 2), "C3X": ("X", 3), "C4X": ("X", 4), "C3SX": ("SX", 3)},
}


def _standard_gates() -> Iterator[Iterator[Law]]:
    for name in STANDARD.keys() - _CONTROLLED.keys() - {"CU"}:
        call, angles = gate_call(name)
        yield _object(f"{call})", f"{call}).to_matrix()", **angles)
    for name, (base, count) in _CONTROLLED.items():
        call, angles = gate_call(base)
        meaning = f"controlled({call}).to_matrix(), {count}, $state)"
        yield _object(
            f"{call.replace(base, name, 1)}ctrl_state=$state)",
            meaning,
            dear=count > 2,
            **angles,
            state=Integer(0, 2**count - 1),
        )
    cu = "controlled(np.exp(1j * $z) * UGate($w, $x, $y).to_matrix(), 1, $state)"
    yield _object("CUGate($w, $x, $y, $z, ctrl_state=$state)", cu, **gate_call("CU")[1], state=Integer(0, 1))
    yield _object("RC3XGate()", "RC3XGate().to_matrix()", dear=True)


_SQUARE = ListOf(Integer(0, 7), lambda known: known["n"] ** 2)
_GRAPH = "symmetric(np.mod($x, 2), $n, diagonal=False)"
_ADDITIONS = ListOf(Indices(2, "n"), 0, 5)
_PHASES = "np.exp(1j * np.array($x))"
_MCMT = "controlled(on_each($g.to_matrix(), $m), $k, STATE)"
_PAIRS = "product_of($n, [(rotation('XX', ANGLE), [i, j]) for i in range($n) for j in range(i + 1, $n)])"
_HERMITIAN = "pauli_sum([($x, 1), ($y, $c)])"
_COMMUTING = ListOf(Form("$x, $c", x=Letters("IZ", "n"), c=_NUMBER), 1, 3)
_EVOLVED = OneOf(
    pauli=Form("Pauli($x)", "pauli_matrix($x)", x=LABEL),
    commuting=Form("SparsePauliOp.from_list($x)", "pauli_sum($x)", x=_COMMUTING),
    several=Form(
        "[SparsePauliOp.from_list(one) for one in ($x, $y)]", "pauli_sum($x + $y)", x=_COMMUTING, y=_COMMUTING
    ),
    projectors=Form(
        "$c * SparseObservable($x)", "$c * letters_matrix($x)", since="2.0", x=Letters("IXYZ01+-rl", "n"), c=_NUMBER
    ),
)

_GENERALISED = (
    *(
        _object(f"{name}($k, ctrl_state=$state)", _MCX, dear=True, **_MANY_CONTROLS)
        for name in ("MCXGate", "MCXGrayCode")
    ),
    _object("MCXRecursive($k, ctrl_state=$state)", _MCX, part=True, dear=True, **_MANY_CONTROLS),
    _object(
        "MCXVChain($k, $dirty, ctrl_state=$state)",
        _MCX,
        part=True,
        dear=True,
        k=Integer(1, 4),
        state=CONTROLS["state"],
        dirty=FLAG,
    ),
    *(
        _object(
            f"{name}($x, $k, ctrl_state=$state)",
            "controlled(np.diag([1, np.exp(1j * $x)]), $k, $state)",
            k=_N,
            state=CONTROLS["state"],
            x=ANGLE,
        )
        for name in ("MCPhaseGate", "MCU1Gate")
    ),
    _object("MCMTGate($g, $k, $m, $state)", _MCMT.replace("STATE", "$state"), **CONTROLS, m=_SMALL, g=_ONE_QUBIT_GATE),
    *(
        _object(
            f"{name}($g, $k, $m)",
            _MCMT.replace("STATE", "2**$k - 1"),
            part=True,
            dear=True,
            k=_N,
            m=_SMALL,
            g=_ONE_QUBIT_GATE,
        )
        for name in ("MCMT", "MCMTVChain")
    ),
    *(
        _object(f"{name}(list({_PHASES}))", f"np.diag({_PHASES})", n=_N, x=_ANGLES)
        for name in ("DiagonalGate", "Diagonal")
    ),
    _object("MSGate($n, $x)", _PAIRS.replace("ANGLE", "$x"), n=Integer(2, 3), x=ANGLE),
    _object(
        "GMS($n, np.reshape($x, ($n, $n)).tolist())",
        _PAIRS.replace("ANGLE", "$x[i * $n + j]"),
        n=Integer(2, 3),
        x=_SQUARE,
    ),
    _object("GR($n, $x, $y)", "on_each(RGate($x, $y).to_matrix(), $n)", n=_N, x=ANGLE, y=ANGLE),
    *(_object(f"GR{axis}($n, $x)", f"on_each(rotation('{axis}', $x), $n)", n=_N, x=ANGLE) for axis in "XYZ"),
    _object(
        "RVGate($x, $y, $z)", "evolution(pauli_sum([('X', $x), ('Y', $y), ('Z', $z)]), 0.5)", x=ANGLE, y=ANGLE, z=ANGLE
    ),
    _object("PauliGate($x)", "pauli_matrix($x)", n=_N, x=LABEL),
    _object("PauliProductRotationGate(Pauli($x), $t)", "rotation($x, $t)", n=_N, x=LABEL, t=ANGLE),
    _object("PauliEvolutionGate($h, $t)", "evolution($h, $t)", n=_N, h=_EVOLVED, t=ANGLE),
    _object(
        f"HamiltonianGate({_HERMITIAN}, $t)",
        f"evolution({_HERMITIAN}, $t)",
        n=_SMALL,
        x=LABEL,
        y=LABEL,
        c=_NUMBER,
        t=ANGLE,
    ),
    _object("UnitaryGate($u)", "$u", n=_SMALL, u=_UNITARY),
    _object("PermutationGate($x)", "moved_qubits($x)", n=_N, x=ORDER),
    _object("Permutation($n, $x)", "moved_qubits($x)", n=_N, x=ORDER),
    _object(
        "LinearFunction(invertible($x, $n), $check)",
        "register_map([1] * $n, lambda *bits: invertible($x, $n) @ bits)",
        n=Integer(2, 3),
        x=_ADDITIONS,
        check=FLAG,
    ),
    _object("UCGate($u)", "multiplexed($u)", m=Integer(0, 2), u=ListOf(Sized(_UNITARY, n=1), states("m"))),
    _object(
        "UCPauliRotGate($x, $axis)",
        "multiplexed([rotation($axis, one) for one in $x])",
        n=Integer(0, 2),
        x=_ANGLES,
        axis=_AXIS,
    ),
    *(
        _object(
            f"UCR{axis}Gate($x)", f"multiplexed([rotation('{axis}', one) for one in $x])", n=Integer(0, 2), x=_ANGLES
        )
        for axis in "XYZ"
    ),
    _object(
        "Isometry($u[:, : 2**$k], $clean, $dirty)",
        "$u[:, : 2**$k]",
        part=True,
        gate=False,
        dear=True,
        n=_N,
        k=Integer(0, "n"),
        u=_UNITARY,
        clean=Integer(0, 1),
        dirty=Integer(0, 1),
    ),
)

_STATE = OneOf(
    vector=Form("$u[:, 0]", "$u[:, :1]", u=_UNITARY),
    scaled=Form("3 * $u[:, 0]", "$u[:, :1]", u=_UNITARY),
    label=Form("$x", "ket($x)[:, None]", x=Letters("01+-rl", "n")),
)
_PREPARATIONS = (
    _object("StatePreparation($x, normalize=True)", "$x", part=True, n=_SMALL, x=_STATE),
    _object(
        "UniformSuperpositionGate($count, $n)",
        "(np.arange(2**$n) < $count)[:, None] / np.sqrt($count)",
        part=True,
        n=Integer(1, 4),
        count=Integer(2, states("n")),
    ),
    _object(f"GraphStateGate({_GRAPH})", f"form_phases({_GRAPH}, pi / 2) @ hadamards($n)", n=_N, x=_SQUARE),
    _object(f"GraphState({_GRAPH})", f"form_phases({_GRAPH}, pi / 2) @ hadamards($n)", n=_N, x=_SQUARE),
)

_FLAGS: dict[str, Any] = {"n": _N, "flags": ListOf(Choice(1, -1, 0), "n")}
_LITERALS = "(bit == (flag > 0) for bit, flag in zip(bit_rows(x, $n), $flags) if flag)"
_FORMULA = OneOf(**{name: Form(f"'{name}'", f"bits[{at}]") for at, name in enumerate("abc")})
_FORMULA.grow(
    negation=Form("'~(%s)' % $u", "1 - $u", u=_FORMULA),
    **{
        name: Form(f"'(%s {sign} %s)' % ($u, $v)", f"$u {sign} $v", u=_FORMULA, v=_FORMULA)
        for name, sign in {"both": "&", "either": "|", "xor": "^"}.items()
    },
)
_OF_ALL = Form(
    "'%s ^ (a & b & c)' % $u", "$u ^ bits[0] & bits[1] & bits[2]", u=_FORMULA
)  # an unused variable has no qubit
_COMPARED = "register_map([$n, 1], lambda x, y: (x, y + ((x >= $value) == $geq)))"
_COMPARISON: dict[str, Any] = {"n": _N, "value": Integer(-1, states("n", -1)), "geq": Choice(True, False)}
_SUMS = {
    "fixed": "register_map([$n, $n], lambda x, y: (x, x + y))",
    "half": "register_map([$n, $n + 1], lambda x, y: (x, x + y))[:, : 4**$n]",
    "full": "register_map([1, $n, $n + 1], lambda carry, x, y: (carry, x, carry + x + y))[:, : 2 * 4**$n]",
}
_KIND = OneOf(**{kind: Form(repr(kind), meaning) for kind, meaning in _SUMS.items()})
_PRODUCT = "register_map([$n, $n, $m], lambda x, y, z: (x, y, z + x * y))[:, : 4**$n]"
_WEIGHTS: dict[str, Any] = {"part": True, "dear": True, "n": _SMALL, "x": ListOf(Integer(0, 3), "n")}
_WEIGHTED = "register_map([$n, max(1, sum($x).bit_length())], lambda x, y: (x, y + bit_rows(x, $n) @ $x))[:, : 2**$n]"
_QUADRATIC = (
    "register_map([$n, $m], lambda x, y: (x, y + (row := bit_rows(x, $n)) @ np.reshape($x, ($n, $n)) @ row"
    " + row @ $y + $c))"
    "[:, : 2**$n]"
)
_INTEGER = Integer(-3, 3)

_LOGIC = (
    *(
        _object(f"{name}($n, $flags)", f"register_map([$n, 1], lambda x, y: (x, y + {join}{_LITERALS}))", **_FLAGS)
        for name, join in {"AndGate": "all", "AND": "all", "OrGate": "any", "OR": "any"}.items()
    ),
    *(
        _object(f"{name}($n, $x)", "register_map([$n], lambda x: [x ^ $x])", n=_N, x=BASIS_STATE)
        for name in ("BitwiseXorGate", "XOR")
    ),
    *(
        _object(f"{name}($n)", "np.diag((2 ** ($n / 2) * hadamards($n)).ravel())", n=_SMALL)
        for name in ("InnerProductGate", "InnerProduct")
    ),
    *(
        _object(
            f"{name}($f, ['a', 'b', 'c'])",
            "np.diag([(-1.0) ** $f for bits in bit_rows(range(8), 3)])",
            since="2.0",
            dear=True,
            f=_OF_ALL,
        )
        for name in ("PhaseOracleGate", "PhaseOracle")
    ),
    _object(
        "BitFlipOracleGate($f, ['a', 'b', 'c'])",
        "register_map([1] * 4, lambda *bits: [*bits[:3], bits[3] + $f])",
        dear=True,
        f=_OF_ALL,
    ),
    _object("IntegerComparatorGate($n, $value, $geq)", _COMPARED, dear=True, **_COMPARISON),
    _object("IntegerComparator($n, $value, $geq)", _COMPARED, part=True, dear=True, **_COMPARISON),
    _object("ModularAdderGate($n)", _SUMS["fixed"], since="2.0", dear=True, n=_N),
    _object("HalfAdderGate($n)", _SUMS["half"], since="2.0", part=True, dear=True, n=_SMALL),
    _object("FullAdderGate($n)", _SUMS["full"], since="2.0", part=True, dear=True, n=_SMALL),
    *(
        _object(f"{name}($n, $kind)", "$kind", part=True, dear=True, n=_SMALL, kind=_KIND)
        for name in ("CDKMRippleCarryAdder", "VBERippleCarryAdder")
    ),
    _object(
        "DraperQFTAdder($n, $kind)",
        "$kind",
        part=True,
        dear=True,
        n=_SMALL,
        kind=OneOf(**{kind: _KIND.forms[kind] for kind in ("fixed", "half")}),
    ),
    *(
        _object(
            f"{name}($n, $m)",
            _PRODUCT,
            since="2.0",
            part=True,
            dear=True,
            n=_SMALL,
            m=Integer("n", lambda known: known["n"] + 1),
        )
        for name in ("MultiplierGate", "RGQFTMultiplier")
    ),
    _object("HRSCumulativeMultiplier($n, $m)", _PRODUCT, part=True, dear=True, n=Integer(1, 1), m=_SMALL),
    _object("WeightedAdder($n, $x)", _WEIGHTED, **_WEIGHTS),
    *(
        _object(
            f"{name}($m, np.reshape($x, ($n, $n)), $y, $c)",
            _QUADRATIC,
            part=True,
            dear=True,
            n=_SMALL,
            m=_N,
            x=ListOf(_INTEGER, lambda known: known["n"] ** 2),
            y=ListOf(_INTEGER, "n"),
            c=_INTEGER,
        )
        for name in ("QuadraticFormGate", "QuadraticForm")
    ),
)

_PIECES: dict[str, Any] = {
    "part": True,
    "dear": True,
    "n": _SMALL,
    "k": _SMALL,
    "at": Indices("k", states("n")),
    "axis": _AXIS,
}
_EACH_PIECE, _POLYNOMIAL = ListOf(_NUMBER, "k"), ListOf(_NUMBER, 1, 4)
# Each function of a register, as (its arguments, the matrix, the inputs). A class is its gate's name without "Gate".
_FUNCTIONS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "LinearPauliRotations": (
        "num_state_qubits=$n, slope=$a, offset=$b, basis=$axis",
        "rotated_by($axis, $n, lambda x: $a * x + $b)",
        {"n": _N, "a": _NUMBER, "b": _NUMBER, "axis": _AXIS},
    ),
    "PolynomialPauliRotations": (
        "num_state_qubits=$n, coeffs=$a, basis=$axis",
        "rotated_by($axis, $n, lambda x: np.polyval($a[::-1], x))",
        {"dear": True, "n": _N, "a": _POLYNOMIAL, "axis": _AXIS},
    ),
    "PiecewiseLinearPauliRotations": (
        "num_state_qubits=$n, breakpoints=sorted($at), slopes=$a, offsets=$b, basis=$axis",
        "rotated_by($axis, $n, lambda x: piece_at(x, sorted($at), list(zip($b, $a)), shifted=True))",
        {**_PIECES, "a": _EACH_PIECE, "b": _EACH_PIECE},
    ),
    "PiecewisePolynomialPauliRotations": (
        "num_state_qubits=$n, breakpoints=sorted($at), coeffs=$a, basis=$axis",
        "rotated_by($axis, $n, lambda x: piece_at(x, sorted($at), $a, shifted=False))",
        {**_PIECES, "a": ListOf(_POLYNOMIAL, "k")},
    ),
    "PiecewiseChebyshev": (
        "f_x=np.poly1d([$a, $b]), degree=$degree, breakpoints=[0, 2**$n], num_state_qubits=$n",
        "rotated_by('Y', $n, lambda x: 2 * ($a * x + $b))",
        {"part": True, "dear": True, "n": _SMALL, "a": _NUMBER, "b": _NUMBER, "degree": _SMALL},
    ),
    "LinearAmplitudeFunction": (
        "$n, $a, $b, (0, $end), (-9, 9), $scale",
        "rotated_by('Y', $n, lambda x: pi / 2 + pi * $scale * ($a * $end * x / (2**$n - 1) + $b) / 18)",
        {"part": True, "dear": True, "n": _SMALL, "a": _NUMBER, "b": _NUMBER, "end": _N, "scale": Real(0.1, 1)},
    ),
}
_REBUILT = {
    **{name: row for name, row in _FUNCTIONS.items() if "=" in row[0]},
    "IntegerComparator": ("num_state_qubits=$n, value=$value, geq=$geq", _COMPARED, _COMPARISON),
    "WeightedAdder": ("num_state_qubits=$n, weights=$x", _WEIGHTED, _WEIGHTS),
    "QFT": (
        "num_qubits=$n, do_swaps=$swaps",
        "moved_qubits(range($n)[:: 1 if $swaps else -1]) @ fourier($n)",
        {"n": _N, "swaps": FLAG},
    ),
}


def _rebuilt(name: str, arguments: str, meaning: str, inputs: dict[str, Any]) -> Law:
    """A blueprint whose attributes are set anew is the circuit that they describe."""
    keywords = Form(
        f"dict({arguments})", meaning, **{key: one for key, one in inputs.items() if not isinstance(one, bool)}
    )
    corner = f"operator_of(reassigned({name}(**$old), **$new))[: len(expected), : len(expected[0])]"
    return Law(f"{name} attributes", corner, "$new", requires=name, weight=0.2, old=keywords, new=keywords)


_SIGNS = ListOf(Choice(1, -1), states("n"))
_BETWEEN = "hadamards($n) @ MIDDLE @ hadamards($n)"
_ALGORITHMS = (
    *(
        _object(f"{name}{kind}({arguments})", meaning, **inputs)
        for name, (arguments, meaning, inputs) in _FUNCTIONS.items()
        for kind in ("Gate", "")
    ),
    _object("QFTGate($n)", "fourier($n)", n=_N),
    _object(
        "QFT($n, 0, $swaps, $inverse)",
        f"(dagger if $inverse else np.array)({_REBUILT['QFT'][1]})",
        **_REBUILT["QFT"][2],
        inverse=FLAG,
    ),
    *(
        _object(
            f"{name}($n, $s)",
            "rotated_by('Y', $n, lambda x: 2 * np.arcsin(r if x and (r := $s * 2**$n / x) < 1 else 0))",
            dear=True,
            n=_N,
            s=Real(0.013, 0.49, ()),
        )
        for name in ("ExactReciprocalGate", "ExactReciprocal")
    ),
    *(
        _object(
            f"{name}(symmetric($x, $n))",
            _BETWEEN.replace("MIDDLE", "form_phases(symmetric($x, $n), pi / 4)"),
            n=_N,
            x=_SQUARE,
        )
        for name in ("iqp", "IQP")
    ),
    *(
        _object(
            f"{name}(symmetric(np.mod($x, 2), $n))",
            _BETWEEN.replace("MIDDLE", "form_phases(symmetric(np.mod($x, 2), $n), pi / 2)"),
            n=_N,
            x=_SQUARE,
        )
        for name in ("hidden_linear_function", "HiddenLinearFunction")
    ),
    *(
        _object(
            f"{name}($f, $g)",
            _BETWEEN.replace("MIDDLE", "np.diag($g) @ hadamards($n) @ np.diag($f)"),
            n=_SMALL,
            f=_SIGNS,
            g=_SIGNS,
        )
        for name in ("fourier_checking", "FourierChecking")
    ),
    *(
        _object(
            f"{name}($k, $u)",
            "moved_qubits([*range($k)[::-1], *range($k, $k + $n)]) @ estimating_phase($k, $u)",
            dear=True,
            n=_SMALL,
            k=_SMALL,
            u=CIRCUIT,
        )
        for name in ("phase_estimation", "PhaseEstimation")
    ),
    *(
        _object(
            f"{name}($u, $v, reflection_qubits=$on)",
            "reflected($u, $v, $on)",
            dear=True,
            n=_N,
            **SOME_QUBITS,
            u=CIRCUIT,
            v=CIRCUIT,
        )
        for name in ("grover_operator", "GroverOperator")
    ),
    *(
        _object(f"{name}($u, $v)", "dagger($v) @ $u", n=_SMALL, u=CIRCUIT, v=CIRCUIT)
        for name in ("unitary_overlap", "UnitaryOverlap")
    ),
)

OBJECTS = (
    *sorted(chain(*_standard_gates()), key=lambda law: law.name),
    *chain(*_GENERALISED, *_PREPARATIONS, *_LOGIC, *_ALGORITHMS),
    Law(
        "Instruction.__eq__",
        "UCPauliRotGate($x, $axis) == UCPauliRotGate($x, $axis)",
        "True",
        weight=0.1,
        n=_SMALL,
        x=_ANGLES,
        axis=_AXIS,
    ),
    *(_rebuilt(name, *row) for name, row in _REBUILT.items()),
)
