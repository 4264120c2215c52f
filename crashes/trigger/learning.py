"""Varies a reduced case to find its trigger."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from math import pi

from qfuzz.crashes.bucket import COMMON_GATES, gate_family
from qfuzz.crashes.reduce.simpler_cases import spelling_of
from qfuzz.crashes.reduce.sites import rewritten, sites
from qfuzz.crashes.reduce.trial import Spent, Trial
from qfuzz.crashes.trigger.evidence import without
from qfuzz.crashes.trigger.needs import BLOCK, EARLIER_STEP, FORM, HABIT, OPERATION, OPTION, TWICE, Need, Trigger
from qfuzz.crashes.trigger.traits import BLOCKS, TRAITS, gate_in_place_of, members, name_of, operation_names, replacing
from qfuzz.oracles.verdict import Kind
from qfuzz.program import form
from qfuzz.program.expressions import equals
from qfuzz.program.form import Block, Op, Program
from qfuzz.program.gates import GATES
from qfuzz.program.library import LIBRARY, MULTI_CONTROLLED
from qfuzz.program.qasm.spelling import seed_and_habits
from qfuzz.program.walk import bits_of, free_symbols, keep_wires, qubits_of, rewrite
from qfuzz.targets.laws.stored import words_in
from qfuzz.targets.settings import Case

_UNLIKE_GATES = {1: ("x", "h", "t", "ry", "rz", "rx"), 2: ("cx", "cz", "swap", "crz", "rzz"), 3: ("ccx", "cswap")}
# A need on the left says more than that on the right, which is then left out.
_IMPLIED = {
    **dict.fromkeys(("written twice", "written and read", "reused qubit"), Need(OPERATION, ("measure",), "x")),
    "fractional power": Need("power"),
    "symbol name": Need("symbol"),
    "control": Need("wide gate"),
    "loose wire": Need("registers"),
    "gate name": Need(BLOCK, ("call",)),
}
_MOST_HABITS = 3  # with more, the text's spelling was not reduced


def learn_trigger(case: Case, trial: Trial) -> Trigger | None:
    """Of a case that shows the trial's failure. None where the allowance ends first, and for a hang, which is dear."""
    if trial.failure.kind is Kind.HANG:
        return None
    try:
        return _Learner(case, trial).trigger()
    except Spent:
        return None


class _Learner:
    def __init__(self, case: Case, trial: Trial) -> None:
        self.case, self.trial, self.program = case, trial, case.program
        self.names = list(dict.fromkeys(operation_names(case.program)))

    def trigger(self) -> Trigger:
        others = [need for need in self._candidates() if self._is_needed(need)]
        implied = {_IMPLIED.get(need.kind) for need in others}
        others = [need for need in others if need not in implied]
        others = list(dict.fromkeys(self._any_block(need) if need.kind == BLOCK else need for need in others))
        gates = self._gates(Trigger(tuple(others)))
        is_wide = any(need.names[0] not in GATES or GATES[need.names[0]].num_qubits > 1 for need in gates)
        if is_wide or any(need.kind == HABIT for need in others):
            others = [need for need in others if need.kind != "wide gate"]
        return Trigger((*gates, *others))

    def _is_needed(self, need: Need) -> bool:
        return need.present(self.case) and without(need, self.case, self.trial.recurs)[1] is False

    def _fails(self, program: Program) -> bool | None:
        return self.trial.recurs(replace(self.case, program=program))

    def _candidates(self) -> Iterator[Need]:
        for name in self.names:
            if name in BLOCKS:
                yield Need(BLOCK, (name,))
            elif name == "gphase" or (name not in GATES and name not in LIBRARY):
                yield Need(OPERATION, (name,), "x" if name in ("measure", "reset", "barrier", "delay") else "")
        yield from map(Need, TRAITS)
        yield Need(EARLIER_STEP)
        yield from (Need(FORM, (word,)) for word in words_in(self.case.settings))
        for step in self.case.settings.steps[-1:]:
            # A number is an argument, such as a position or a seed, and other cases need other ones or none.
            modes = (name for name, value in step.options.items() if type(value) not in (int, float))
            yield from (Need(OPTION, (name,)) for name in modes if name != "spelling")
        habits = seed_and_habits(spelling_of(self.case))[1]
        yield from (Need(HABIT, (habit,)) for habit in habits[-1:] if len(habits) <= _MOST_HABITS)

    def _any_block(self, need: Need) -> Need:
        """With each other sort of block that serves as well."""
        serving = {*need.names}
        for name, wrap in _WRAPPERS.items():
            program = _rewrapped(self.program, need.names[0], wrap)
            if name not in serving and need.names[0] not in operation_names(program) and self._fails(program):
                serving.add(name)
        # Reduction makes an `if` of a switch or a while where it can, and a while is a loop too.
        serving |= {"switch", "while"} if "if" in serving else {"while"} if "for" in serving else set()
        return Need(BLOCK, tuple(name for name in BLOCKS if name in serving))

    def _gates(self, others: Trigger) -> list[Need]:
        """The gates that no unlike gate can stand in for."""
        if self.trial.failure.kind is Kind.PRECISION:  # rounding changes with any gate
            return []
        names = [name for name in self.names if name in LIBRARY or (name in GATES and name != "gphase")]
        objects = [need for name in names if name in LIBRARY and self._is_needed(need := self._object(name))]
        # So does the random spelling of a text, and a fractional power goes by the eigenvalues.
        if objects or any(one.kind in (HABIT, "fractional power") for one in others.needs):
            return objects[:1]
        fixed = [name for name in names if name in GATES and not self._is_any_gate(name)]
        fixed.sort(key=lambda name: (name in COMMON_GATES, -GATES[name].num_qubits, -list(GATES).index(name)))
        # Where several cannot be changed, it is their values together that matter, which other gates can have too.
        if len({*map(gate_family, fixed)}) > 1 and others.is_telling:
            return []
        for need in map(self._relatives, fixed[:1]):
            if self._is_needed(twice := replace(need, kind=TWICE)):
                return [twice]
            return [need] * self._is_needed(need)
        return []

    def _object(self, name: str) -> Need:
        width = min(len(qubits_of([op])) for op in sites(self.program) if name_of(op) == name)
        names = sorted(MULTI_CONTROLLED) if name in MULTI_CONTROLLED else [name]
        return Need(OPERATION, tuple(names), "cx" if width > 1 else "x")

    def _is_any_gate(self, name: str) -> bool:
        """A lone gate takes two unlike stand-ins, since one may set off another bug."""
        unlike = [other for other in _UNLIKE_GATES.get(GATES[name].num_qubits, ()) if not _are_related(name, other)]
        wanted, serving = 1 + (len(self.names) == 1), set()
        for other in unlike:
            if gate_family(other) not in serving and self._fails(replacing(self.program, [name], other)):
                serving.add(gate_family(other))
            if len(serving) == wanted:
                return True
        return False

    def _relatives(self, name: str) -> Need:
        """The gates of its width that serve, with the nearest gate that does not."""
        spec, offered = GATES[name], self.trial.target.compiler.profile.gates
        others = [one for one in GATES if one != name and one in offered and GATES[one].num_qubits == spec.num_qubits]
        family = [other for other in others if _are_related(name, other)]
        # A lone gate of another family that fails may well show another bug.
        tried = family if len(operation_names(self.program)) == 1 else dict.fromkeys(family + others)
        fails = {other: self._fails(replacing(self.program, [name], other)) for other in tried}
        for other in family if spec.params else ():  # it may do the same at other angles
            if GATES[other].params and not fails[other]:
                fails[other] = any(map(self._fails, _at_plain_angles(self.program, name, other))) or fails[other]
        serving = (name, *(other for other in tried if fails[other]))
        harmless = [other for other in family if fails[other] is False]
        harmless += [other for other in _UNLIKE_GATES.get(spec.num_qubits, ("cx",)) if other not in serving]
        nearest = min(harmless, key=lambda one: bool(GATES[one].params) != bool(spec.params), default="")
        return Need(OPERATION, serving, nearest)


def _at_plain_angles(program: Program, name: str, other: str) -> Iterator[Program]:
    for angles in ((0.0,), (pi,), (pi / 2,), (0.0, pi), (-pi / 2, 0.0, 0.0)):

        def change(op: Op, angles: tuple[float, ...] = angles) -> Block:
            if not isinstance(op, form.Gate) or op.name != name:
                return (op,)
            return gate_in_place_of(replace(op, name="u3", params=(angles * 3)[:3]), other)

        yield rewritten(program, change)


def _are_related(name: str, other: str) -> bool:
    """The rarer gates of one width count as one family."""
    if name in COMMON_GATES or other in COMMON_GATES:
        return gate_family(name) == gate_family(other)
    return GATES[name].num_qubits == GATES[other].num_qubits


def _as_call(body: Block, program: Program) -> Block:
    qubits, bits, symbols = sorted(qubits_of(body) or {0}), sorted(bits_of(body)), tuple(free_symbols(body))
    inner = keep_wires(replace(program, body=body), qubits, bits).body
    definition = form.Definition("sub9", len(qubits), inner, symbols, len(bits))
    return (form.Call(definition, tuple(qubits), tuple(map(form.Symbol, symbols)), bits=tuple(bits)),)


def _as_if(body: Block, program: Program) -> Block:
    """On the program's last qubit and bit, which are spare. Some compilers read only bits that were measured."""
    qubit, bit = program.num_qubits - 1, program.num_bits - 1
    return form.Measure((qubit,), (bit,)), form.If(equals([bit], 0), body)


_WRAPPERS: dict[str, Callable[[Block, Program], Block]] = {
    "call": _as_call,
    "box": lambda body, _: (form.Box(body),),
    "for": lambda body, _: (form.For((0,), body),),
    "if": _as_if,
}


def _rewrapped(program: Program, name: str, wrap: Callable[[Block, Program], Block]) -> Program:
    if wrap is _as_if:
        qregs, cregs = (*program.qregs, form.Register("qr99", 1)), (*program.cregs, form.Register("cr99", 1))
        program = replace(program, qregs=qregs, cregs=cregs)

    def change(op: Op) -> Block:
        return wrap(members(op), program) if name_of(op) == name else (op,)

    return replace(program, body=rewrite(program.body, change))
