"""Hypothesis strategies for circuits. Every choice is Hypothesis's own, and its smallest value is the plainest."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from hypothesis import note, reject
from hypothesis import strategies as st

from qfuzz.api.sdks import builder
from qfuzz.program import form
from qfuzz.program.errors import UsageError
from qfuzz.program.expressions import equals
from qfuzz.program.features import Feature
from qfuzz.program.form import Angle, Data, Gate, Op, Program
from qfuzz.program.gates import GATES
from qfuzz.program.walk import free_symbols, qubits_of, remap
from qfuzz.targets.compiler import Declined
from qfuzz.targets.own.promise import choose, unknown
from qfuzz.targets.registry import compiler_class, compiler_names

if TYPE_CHECKING:
    import cirq
    import pytket
    import qiskit

# Simplest first, which is where shrinking leads.
DEFAULT_GATES = (
    *("x", "h", "z", "y", "s", "sdg", "t", "tdg", "sx", "rz", "rx", "ry"),
    *("cx", "cz", "swap", "cp", "rzz", "ccx"),
)
FEATURES = (Feature.MEASURE, Feature.RESET, Feature.BARRIER, Feature.IF, Feature.SYMBOLS, Feature.GLOBAL_PHASE)
ALPHABET = 4  # kinds of gate in one circuit
MOST_BRANCHINGS = 6  # measurements and resets, each of which doubles the work of a comparison
_QUARTER_TURNS = [sign * count * math.pi / 4 for count in (0, 4, 2, 1, 3, 5, 6, 7, 8, 12, 16) for sign in (1, -1)][1:]
_NUMBERS = [*_QUARTER_TURNS, 1.0, -1.0, 0.5, -0.5, 0.1, -0.1, 0.3, 0.7, -0.7, 2.0, 2.3, -2.9, 4.0, 5.1, -6.0]
_SYMBOLS = [form.Symbol("theta"), form.Symbol("phi")]
_SYMBOLIC = [*_SYMBOLS, *(form.Arith("neg", (symbol,)) for symbol in _SYMBOLS)] * 6


def qiskit_circuits(
    *, max_qubits: int = 4, max_ops: int = 20, gates: Collection[str] | None = None, features: Collection[str] = ()
) -> st.SearchStrategy[qiskit.QuantumCircuit]:
    """Qiskit circuits. `gates` has OpenQASM's names, and `features` may hold measure, reset, barrier, if, symbols and
    global-phase; without any, the circuits are unitary."""
    return circuits("qiskit", max_qubits=max_qubits, max_ops=max_ops, gates=gates, features=features)


def tket_circuits(
    *, max_qubits: int = 4, max_ops: int = 20, gates: Collection[str] | None = None, features: Collection[str] = ()
) -> st.SearchStrategy[pytket.Circuit]:
    """pytket circuits; see `qiskit_circuits`."""
    return circuits("tket", max_qubits=max_qubits, max_ops=max_ops, gates=gates, features=features)


def cirq_circuits(
    *, max_qubits: int = 4, max_ops: int = 20, gates: Collection[str] | None = None, features: Collection[str] = ()
) -> st.SearchStrategy[cirq.Circuit]:
    """Cirq circuits; see `qiskit_circuits`."""
    return circuits("cirq", max_qubits=max_qubits, max_ops=max_ops, gates=gates, features=features)


def circuits(
    target: str,
    *,
    max_qubits: int = 4,
    max_ops: int = 20,
    gates: Collection[str] | None = None,
    features: Collection[str] = (),
) -> st.SearchStrategy[Any]:
    """Circuits of any compiler that `qfuzz list targets` shows; see `qiskit_circuits`."""
    if target not in compiler_names():
        raise unknown("target", target, compiler_names())
    if isinstance(gates, str) or isinstance(features, str):
        raise TypeError("gates and features are lists of names")
    if max_qubits < 1 or max_ops < 0:
        raise UsageError("max_qubits must be 1 or more, and max_ops 0 or more")
    profile = compiler_class(target).profile
    available = profile.gates.intersection(GATES) - {"gphase"}
    chosen = choose("gate", gates or (), DEFAULT_GATES if gates is None else (), available, GATES)
    names = [n for n in dict.fromkeys([*DEFAULT_GATES, *GATES]) if n in chosen and GATES[n].num_qubits <= max_qubits]
    if not names:
        raise UsageError(f"none of the gates fits on {max_qubits} qubit{'s' * (max_qubits > 1)}")
    wanted = choose("feature", features, (), profile.features.intersection(FEATURES), list(Feature))
    build, programs = builder(target), _programs(max_qubits, max_ops, names, wanted)

    @st.composite
    def built(draw: st.DrawFn) -> Any:
        try:
            source, circuit = build(draw(programs))
        except Declined:
            reject()
        note(source.rstrip())  # a circuit's own repr may say nothing of it
        return circuit

    return built()


def _programs(max_qubits: int, max_ops: int, names: Sequence[str], wanted: set[str]) -> st.SearchStrategy[Program]:
    """Few kinds of gate on few qubits make the neighbours that optimisers rewrite.

    Each operation takes the same few draws whatever it is, so that a change to one leaves the others as they were.
    """
    angles = st.sampled_from([*_NUMBERS, *(_SYMBOLIC if Feature.SYMBOLS in wanted else ())])
    others = [feature for feature in FEATURES if feature in wanted and feature is not Feature.SYMBOLS]
    widest, most_angles = (
        max(GATES[name].num_qubits for name in names),
        max(len(GATES[name].params) for name in names),
    )
    operations = st.tuples(
        st.sampled_from([(kind, slot) for kind in [None] * (1 + len(others)) + others for slot in range(ALPHABET)]),
        st.integers(0, math.perm(max_qubits, widest) - 1),
        st.integers(0, 2 * MOST_BRANCHINGS - 1) if Feature.IF in wanted else st.just(0),
        st.tuples(*[angles] * max(1, most_angles)),
    )

    def program(drawn: list[Any], alphabet: list[str], width: int) -> Program:
        ops = [_operation(kind, alphabet[slot % len(alphabet)], width, *rest) for (kind, slot), *rest in drawn]
        return _assembled(ops, max_ops)

    alphabets = st.lists(st.sampled_from(names), min_size=1, max_size=ALPHABET)
    return st.builds(program, st.lists(operations, max_size=max_ops), alphabets, st.integers(1, max_qubits))


def _operation(kind: Feature | None, name: str, width: int, place: int, test: int, angles: tuple[Angle, ...]) -> Op:
    """The digits of `place` choose the qubits, and `test` a bit with its value."""
    free, qubits = list(range(max(width, GATES[name].num_qubits))), []
    for _ in range(GATES[name].num_qubits):
        place, pick = divmod(place, len(free))
        qubits.append(free.pop(pick))
    params = tuple(angles[at] if letter == "a" else 0.0 for at, letter in enumerate(GATES[name].params))
    gate = Gate(name, tuple(qubits), params)
    kinds: dict[Feature | None, Op] = {
        None: gate,
        Feature.MEASURE: form.Measure(gate.qubits[:1], (0,)),
        Feature.RESET: form.Reset(gate.qubits[:1]),
        Feature.BARRIER: form.Barrier(gate.qubits),
        Feature.GLOBAL_PHASE: Gate("gphase", (), angles[:1]),
        Feature.IF: form.If(form.Logic("==", (form.Bits((test // 2,)), 1 - test % 2)), (gate,)),
    }
    return kinds[kind]


def _assembled(drawn: list[Op], max_ops: int) -> Program:
    """Gives each measurement a bit of its own, and each condition a bit that has been measured."""
    body: list[Op] = []
    bits = branchings = 0
    for op in drawn:
        if isinstance(op, form.If) and not bits:
            body.append(form.Measure((0,), (0,)))
            bits, branchings = 1, branchings + 1
        match op:
            case form.If(condition=form.Logic(args=(form.Bits((bit,)), int(value)))):
                op = replace(op, condition=equals([bit % bits], value))
            case form.Measure() | form.Reset() if branchings >= MOST_BRANCHINGS:
                continue
            case form.Measure():
                op, bits = replace(op, bits=(bits,)), bits + 1
        branchings += isinstance(op, form.Measure | form.Reset)
        body.append(op)
    used = sorted(qubits_of(body[:max_ops]))
    block = remap(tuple(body[:max_ops]), {qubit: place for place, qubit in enumerate(used)})
    symbols = Data(dict.fromkeys(free_symbols(block), 1.0))
    return replace(Program.of(max(1, len(used)), block, bits), bindings=(symbols,) if symbols else ())
