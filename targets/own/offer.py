"""The features and gates that a user's pass is tried with, beyond those that its contract covers."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from qfuzz.program import form
from qfuzz.program.expressions import bits_in, equals
from qfuzz.program.features import Feature, Profile, features_of, features_of_op, gate_names
from qfuzz.program.form import Block, Call, Gate, Op, Program
from qfuzz.program.walk import bind, bits_written, blocks_of, bound, inline, rewrite, walk_deep

_NAMED_BY_FEATURE = frozenset({"gphase", "unitary"})
_OF_REGISTERS = (Feature.SEVERAL_REGISTERS, Feature.LOOSE_WIRES, Feature.ODD_NAMES, Feature.VARIABLES)
_ARITHMETIC = frozenset({"modular_adder", "half_adder", "multiplier", "comparator"})


@dataclass
class Offer:
    """`withdrawn` holds each set of features and gates that the pass has refused, for as long as its target is open."""

    covered: Profile
    sdk_borrows: bool = False
    withdrawn: list[frozenset[str]] = field(default_factory=list)

    def further(self, program: Program) -> frozenset[str]:
        gates = gate_names(program) - self.covered.gates - _NAMED_BY_FEATURE
        return gates | (features_of(program) - self.covered.features)

    def stands(self, program: Program) -> bool:
        further = self.further(program)
        return not any(refused <= further for refused in self.withdrawn)

    def may_borrow(self, program: Program) -> bool:
        """Whether the SDK's synthesis may borrow idle qubits, which it takes to be in |0>, for a further gate."""
        return self.sdk_borrows and any(
            not self.further(program).isdisjoint(_traits(op))
            and (len(op.qubits) > 3 or getattr(op, "name", "") in _ARITHMETIC)
            for op in walk_deep(program.body)
            if isinstance(op, Gate | Call)
        )

    def without(self, program: Program, name: str) -> Program:
        """Much the same program, as far as can be without this feature or gate. Its meaning is not kept."""
        if program.bindings and name in (Feature.SYMBOLS, Feature.ODD_NAMES):
            program = bound(program, program.bindings[0])
        if name in _OF_REGISTERS:
            program = replace(Program.of(program.num_qubits, program.body, program.num_bits), bindings=program.bindings)
        return replace(program, body=self._block_without(program.body, name, set()))

    def _block_without(self, block: Block, name: str, written: set[int]) -> Block:
        def rule(op: Op) -> Block:
            if name == Feature.REWRITTEN_BITS and not blocks_of(op):
                repeats = not written.isdisjoint(bits_written([op]))
                written.update(bits_written([op]))
                return self._filler(op) if repeats else (op,)
            if name == Feature.REWRITTEN_BITS and isinstance(op, form.For | form.While):
                return (replace(op, body=rewrite(op.body, rule)),)  # a second round, in which every write repeats
            if not any(name in _traits(inner) for inner in walk_deep([op])):
                return (op,)
            if isinstance(op, Call) and not op.modifiers and name != Feature.TAGS:
                return self._block_without(inline(op) or (), name, written)
            return _plainer(op, name) or self._filler(op)

        return rewrite(block, rule)

    def _filler(self, op: Op) -> Block:
        """It keeps the program's length, on which a refusal may depend."""
        qubits = getattr(op, "qubits", ())[:1]
        return (Gate("h", qubits),) if qubits and "h" in self.covered.gates else ()


def _traits(op: Op) -> set[str]:
    return {*features_of_op(op), *([op.name] if isinstance(op, Gate) else [])}


def _plainer(op: Op, name: str) -> Block:
    match op:
        case Gate(tags=(_, *_)) | Call(tags=(_, *_)) if name == Feature.TAGS:
            return (replace(op, tags=()),)
        case form.Measure():
            return tuple(form.Measure((qubit,), (bit,)) for qubit, bit in zip(op.qubits, op.bits, strict=True))
        case form.If() if name == Feature.ELSE:
            return (replace(op, body=op.body + op.orelse, orelse=()),)
        case form.If() | form.While() if name == Feature.EXPRESSIONS and (bits := tuple(bits_in(op.condition))):
            return (replace(op, condition=equals(bits[:1], 1)),)
        case form.For(variable=str(variable)):
            loop = replace(op, body=bind(op.body, {variable: 1.0}), variable=None)
            return (loop,) if name == Feature.LOOP_VARIABLE else _plainer(loop, name)
    members = tuple(member for block in blocks_of(op) for member in block)
    return rewrite(members, lambda member: () if isinstance(member, form.Break | form.Continue) else (member,))
