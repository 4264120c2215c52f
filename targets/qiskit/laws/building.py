"""Building circuits: the methods that add gates, registers, variables, random circuits, and the library's rules."""

from __future__ import annotations

from typing import Any

from qfuzz.targets.laws.inputs import ANGLE, FLAG, SEED, Choice, Form, Indices, Integer, Letters, ListOf, OneOf, Sized
from qfuzz.targets.laws.table import Law
from qfuzz.targets.qiskit.laws.common import CIRCUIT, SOME_QUBITS, STANDARD, gate_call, placed, states

_METHODS = {"I": "id", "Phase": "p", "CPhase": "cp"}
_NO_METHOD = ("U1", "U2", "U3", "CU1", "CU3", "XXPlusYY", "XXMinusYY")


def _broadcast(name: str) -> Form:
    """The method is given a list of two qubits for each operand."""
    (call, angles), width = gate_call(name), STANDARD[name][0]
    operands = f"*[$on[at :: {width}] for at in range({width})]"
    gates = f"[({call}), $on[at : at + {width}]) for at in (0, {width})]"
    adding = f"qc.{_METHODS.get(name, name.lower())}({call.partition('(')[2]}{operands})"
    return Form(adding, f"product_of(4, {gates})", on=Indices(2 * width, 4), **angles)


_CONTROLS: dict[str, Any] = {"k": Integer(1, 4), "on": Indices(lambda known: known["k"] + 1, 5)}
_STATE = Integer(0, states("k", 1))


def _many(call: str, matrix: str, state: str = "2**$k - 1", /, **more: Any) -> Form:
    meaning = f"on_qubits(controlled({matrix}, $k, {state}), $on, 5)"
    return Form(f"qc.{call.replace('OPERANDS', '$on[:-1], $on[-1]')}", meaning, **_CONTROLS, **more)


_MANY_CONTROLS = OneOf(
    mcx=_many("mcx(OPERANDS, ctrl_state=$state)", "pauli_matrix('X')", "$state", state=_STATE),
    mcx_by_label=_many(
        "mcx(OPERANDS, ctrl_state=np.binary_repr($state, $k))", "pauli_matrix('X')", "$state", state=_STATE
    ),
    mcp=_many("mcp($x, OPERANDS, ctrl_state=$state)", "np.diag([1, np.exp(1j * $x)])", "$state", x=ANGLE, state=_STATE),
    **{
        f"mcr{axis}": _many(
            f"mcr{axis}($x, OPERANDS, use_basis_gates=$plain)", f"rotation('{axis.upper()}', $x)", x=ANGLE, plain=FLAG
        )
        for axis in "xyz"
    },
)
_WITH_ANCILLAS = OneOf(
    mcx=Form(
        "qc.mcx(list(range($k)), $k, list(range($k + 1, 2 * $k)), $mode)",
        "pauli_matrix('X')",
        mode=Choice("v-chain", "v-chain-dirty", "recursion", "noancilla"),
    ),
    mcry=Form(
        "qc.mcry($x, list(range($k)), $k, list(range($k + 1, 2 * $k)), $mode)",
        "rotation('Y', $x)",
        x=ANGLE,
        mode=Choice(None, "basic", "noancilla"),
    ),
)
_OTHER_GATES = OneOf(
    pauli=Form("qc.pauli($x, $on)", "pauli_matrix($x)", x=Letters("IXYZ", "k")),
    unitary=Form("qc.unitary(operator_of($c), $on)", "$c", c=Sized(CIRCUIT, n="k")),
    append_operator=Form("qc.append(Operator($c), $on)", "$c", c=Sized(CIRCUIT, n="k")),
    negative_indices=Form("qc.append($c, [at - $n for at in $on])", "$c", c=Sized(CIRCUIT, n="k")),
    repeat=Form(
        "qc.append($c.to_instruction().repeat($e), $on)",
        "np.linalg.matrix_power($c, $e)",
        c=Sized(CIRCUIT, n="k"),
        e=Integer(1, 3),
    ),
    inverse_in_place=Form("qc.append($c.to_gate(), $on).inverse()", "dagger($c)", c=Sized(CIRCUIT, n="k")),
    reversed_twice=Form("qc.append($c.to_gate().reverse_ops().reverse_ops(), $on)", "$c", c=Sized(CIRCUIT, n="k")),
    **{
        name: Form(f"qc.append(UnitaryGate(operator_of($c)).{name}(), $on)", meaning, c=Sized(CIRCUIT, n="k"))
        for name, meaning in {"adjoint": "dagger($c)", "conjugate": "$c.conj()", "transpose": "$c.T"}.items()
    },
    hamiltonian=Form(
        "qc.append(HamiltonianGate(pauli_matrix($x), $t).conjugate().transpose().adjoint(), $on)",
        "evolution(pauli_matrix($x), $t)",
        x=Letters("IXYZ", "k"),
        t=ANGLE,
    ),
)
_PREPARED = OneOf(
    label=Form("$x", "ket($x)", x=Letters("01+-rl", "k")),
    number=Form("$x", "np.eye(2**$k)[$x]", x=_STATE),
    vector=Form("some_state(2**$k, $seed)", seed=SEED),
    statevector=Form("Statevector($c)", "$c[:, 0]", c=Sized(CIRCUIT, n="k")),
)
_PLACED = placed(*STANDARD)

_GATE_METHODS = (
    Law(
        "QuantumCircuit gate methods",
        "qc = QuantumCircuit(4)\n$add\noperator_of(qc)",
        "$add",
        weight=4,
        add=OneOf(
            **{name: _broadcast(name) for name, (width, _) in STANDARD.items() if width < 3 and name not in _NO_METHOD}
        ),
    ),
    Law(
        "QuantumCircuit multi-controlled methods",
        "qc = QuantumCircuit(5)\n$add\n$read(qc)",
        "$add",
        tolerance=1e-7,
        weight=2,
        add=_MANY_CONTROLS,
        read=Choice("operator_of", "decomposition_of", write=str),
    ),
    Law(
        "QuantumCircuit methods with ancillas",
        "qc = QuantumCircuit(2 * $k)\n$add\noperator_of(qc)[: len(expected), : len(expected)]",
        "controlled($add, $k, 2**$k - 1)",
        tolerance=1e-7,
        k=Integer(1, 3),
        add=_WITH_ANCILLAS,
    ),
    Law(
        "QuantumCircuit.append",
        "qc = QuantumCircuit($n)\n$add\noperator_of(qc)",
        "on_qubits($add, $on, $n)",
        weight=2,
        n=Integer(1, 3),
        **SOME_QUBITS,
        add=_OTHER_GATES,
    ),
    Law(
        "QuantumCircuit.initialize",
        "qc = QuantumCircuit($n)\nqc.$how($state, $on)\nprojector(Statevector(qc.decompose(reps=$depth_of)).data)",
        "projector(on_qubits(np.outer($state, np.eye(2**$k)[0]), $on, $n)[:, 0])",
        tolerance=1e-6,
        n=Integer(1, 3),
        **SOME_QUBITS,
        how=Choice("initialize", "prepare_state", write=str),
        state=_PREPARED,
        depth_of=Integer(0, 3),
    ),
    Law(
        "PauliProductMeasurement",
        "made = PauliProductMeasurement(Pauli('-' * $minus + 'Z' + $x))\n"
        "[made == unpickled(made), made.pauli().to_matrix(), measured_observable(made.definition)]",
        "[True] + [(-1) ** $minus * pauli_matrix('Z' + $x)] * 2",
        requires="PauliProductMeasurement",
        n=Integer(0, 2),
        x=Letters("IXYZ", "n"),
        minus=FLAG,
    ),
)

_KEPT = OneOf(
    same=Form("qc"),
    copy=Form("qc.copy()"),
    empty=Form("qc.copy_empty_like()"),
    pickle=Form("unpickled(qc)"),
    dag=Form("circuit_to_dag(qc)"),
    dag_and_back=Form("dag_to_circuit(circuit_to_dag(qc))"),
    compose=Form("QuantumCircuit(1).compose(qc)"),
    tensor=Form("QuantumCircuit(1).tensor(qc)"),
)
_DECLARATION = OneOf(
    add_var=Form("lambda name: qc.add_var(name, 3)", "'declared'"),
    add_uninitialized_var=Form("lambda name: qc.add_uninitialized_var(expr.Var.new(name, types.Bool()))", "'declared'"),
    add_input=Form("lambda name: qc.add_input(name, types.Uint(2))", "'input'", when=lambda known: not known["inner"]),
    add_capture=Form(
        "lambda name: qc.add_capture(expr.Var.new(name, types.Bool()))", "'captured'", when=lambda known: known["inner"]
    ),
    add_stretch=Form("qc.add_stretch", "'stretch'"),
)
_SIZES = ListOf(Integer(0, 3), 1, 3)

_WIRES = (
    Law(
        "QuantumCircuit variables",
        "qc = QuantumCircuit(1)\nfor name, add in zip('uvwx', $added):\n    add(name)\nidentifiers_in($kept)",
        "dict(zip('uvwx', $added))",
        since="2.1",
        weight=2,
        inner=FLAG,
        added=ListOf(_DECLARATION, 0, 4),
        kept=_KEPT,
    ),
    Law(
        "QuantumCircuit registers",
        "qc = QuantumCircuit([Qubit() for _ in range($loose)])\n"
        "qc.add_register(*(made := [$kind(size, f'r{at}') for at, size in enumerate($sizes)]))\n"
        "[[qc.find_bit(bit).index for one in made for bit in one[$start :: $step]], qc.num_ancillas,"
        " [qc.has_register(one) and unpickled(one) == one for one in made]]",
        "[[$loose * ('$kind' != 'ClassicalRegister') + sum($sizes[:at]) + place for at, size in enumerate($sizes)"
        " for place in range(size)[$start :: $step]], sum($sizes) * ('$kind' == 'AncillaRegister'),"
        " [True] * len($sizes)]",
        loose=Integer(0, 2),
        kind=Choice("QuantumRegister", "AncillaRegister", "ClassicalRegister", write=str),
        sizes=_SIZES,
        start=Choice(None, 0),
        step=Choice(1, 2, -1),
    ),
)

_SHAPE: dict[str, Any] = {"n": Integer(1, 5), "d": Integer(1, 4), "seed": SEED}
_RULES = (
    Law(
        "random_circuit",
        "from qiskit.circuit.random import random_circuit\n"
        "qc, again = [random_circuit($n, $d, $most, $measure, $conditional, $reset, $seed) for _ in 'ab']\n"
        "[qc == again, qc.num_qubits, max(len(one.qubits) for one in qc.data) <= $most,"
        " $conditional or qc.depth() <= $d + $measure,"
        " $reset or 'reset' not in qc.count_ops()]",
        "[True, $n, True, True, True]",
        **_SHAPE,
        most=Integer(1, 4),
        measure=FLAG,
        conditional=FLAG,
        reset=FLAG,
    ),
    Law(
        "random_circuit.depth",
        "from qiskit.circuit.random import random_circuit\nrandom_circuit($n, $d, $most, seed=$seed).depth()",
        "$d",
        **_SHAPE,
        most=Integer(1, 4),
    ),
    Law(
        "random_circuit_from_graph",
        "from qiskit.circuit.random import random_circuit_from_graph\n"
        "edges = [(at, at + 1, 0.3 + at) for at in range($n)]\n"
        "qc = random_circuit_from_graph(edges, $least, 2, $measure, $conditional, $reset, $seed, $singles)\n"
        "used = tally(tuple(qc.find_bit(q).index for q in one.qubits)"
        " for one in qc.data if len(one.qubits) == 2 and one.name != 'barrier')\n"
        "{edge: count >= $least for edge, count in used.items()}",
        "{(at, at + 1): True for at in range($n)}",
        since="2.1",
        n=Integer(1, 3),
        seed=SEED,
        least=Integer(1, 2),
        measure=FLAG,
        conditional=FLAG,
        reset=FLAG,
        singles=FLAG,
    ),
    Law(
        "random_clifford_circuit",
        "from qiskit.circuit.random import random_clifford_circuit\n"
        "qc = random_clifford_circuit($n + 1, $d, seed=$seed)\n"
        "[len(qc), qc == random_clifford_circuit($n + 1, $d, seed=$seed), Clifford(qc).num_qubits]",
        "[$d, True, $n + 1]",
        **_SHAPE,
    ),
    *(
        Law(
            name,
            f"qc = {name}($n + 1, $d, seed=$seed)\n"
            f"[qc.num_qubits, with_angles(qc, 0) == with_angles({name}($n + 1, $d, seed=$seed), 0)]",
            "[$n + 1, True]",
            requires=name,
            weight=0.3,
            **_SHAPE,
        )
        for name in ("quantum_volume", "QuantumVolume", "pauli_two_design", "PauliTwoDesign")
    ),
    *(
        Law(
            name,
            f"qc = {name}($n, seed=$seed)\n[qc.num_qubits, qc == {name}($n, seed=$seed)]",
            "[$n, True]",
            requires=name,
            weight=0.2,
            **_SHAPE,
        )
        for name in ("random_iqp", "random_bitwise_xor")
    ),
    Law(
        "pauli_twirl_2q_gates",
        "list(map(operator_of, pauli_twirl_2q_gates($c, $gate, $seed, 2)))",
        "[$c] * 2",
        requires="pauli_twirl_2q_gates",
        n=Integer(2, 3),
        c=Form(
            "circuit_of($n, $x)", "product_of($n, $x)", x=ListOf(placed("H", "CX", "CZ", "ECR", "iSwap", "Swap"), 1, 4)
        ),
        gate=OneOf(all=Form("None"), by_name=Form("'cz'"), several=Form("['cx', ECRGate()]"), other=Form("SwapGate()")),
        seed=SEED,
    ),
    Law(
        "EquivalenceLibrary.get_entry",
        "gate, _ = $g\n[operator_of(rule) for rule in SessionEquivalenceLibrary.get_entry(gate)]",
        "[gate.to_matrix()] * len(actual)",
        weight=3,
        n=Integer(3, 3),
        g=_PLACED,
    ),
    Law(
        "CommutationChecker.commute",
        "from qiskit.circuit.commutation_library import SessionCommutationChecker\n"
        "SessionCommutationChecker.commute(*$g, [], *$h, [])",
        "False",
        given="not np.allclose(product_of($n, [$g, $h]), product_of($n, [$h, $g]), atol=0.01)",
        weight=4,
        n=Integer(1, 3),
        g=_PLACED,
        h=_PLACED,
    ),
    Law(
        "circuit templates",
        "made = [one for name, one in sorted(vars(qiskit.circuit.library.templates).items()) if callable(one)]\n"
        "matrices = [operator_of(with_angles(make(), $seed)) for make in made[$at :: 10]]\n"
        "[matrix / matrix[0, 0] for matrix in matrices]",
        "[np.eye(len(matrix)) for matrix in matrices]",
        weight=4,
        at=Integer(0, 9),
        seed=SEED,
    ),
)

BUILDING = (*_GATE_METHODS, *_WIRES, *_RULES)
