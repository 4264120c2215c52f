"""The contract suite, run against every registered target."""

from importlib import metadata

import pytest

from qfuzz import testing
from qfuzz.program.form import Barrier, Control, Data, Gate, Measure, Program, Register, Reset, Symbol
from qfuzz.targets.registry import compiler_classes, how_to_install


def is_installed(kind):
    return any(metadata.distributions(name=kind.distribution))


class TestEveryTarget(testing.TargetContract):
    names = tuple(
        pytest.param(kind.name, marks=pytest.mark.skipif(not is_installed(kind), reason=how_to_install(kind)))
        for kind in compiler_classes()
    )
    always_faulty = ("IntComp.noaux", "IntComp.twos")  # Qiskit's
    rare_programs = (
        Program.of(2, [Gate("x", (0,)), Barrier((0, 1)), Barrier((0, 1)), Measure((0,), (0,)), Reset((0,))], 1),
        Program.of(5, [Gate("cx", pair) for pair in ((0, 1), (0, 2), (0, 3), (0, 4))]),
        Program.of(4, [Gate("multiplier", (0, 1, 2, 3))]),
        Program.of(3, [Gate("half_adder", (0, 1, 2))]),
        Program.of(4, [Gate("modular_adder", (0, 1, 2, 3))]),
        Program.of(3, [Gate("comparator", (0, 1, 2), data=Data(value=2, geq=True))]),
        Program.of(4, [Gate("mcmt", (0, 1, 2, 3), data=Data(gate="x", values=(1, 1)))]),
        Program.of(2, [Gate("t", (0, 1), modifiers=(Control(),), style=1)]),
        Program.of(2, [Gate("cx", (0, 1)), Gate("rz", (1,), (0.3,), tags=("group",)), Gate("cx", (0, 1))]),
        Program((Register("q", 2),), (), (Gate("cp", (0, 1), (Symbol("theta"),)),), (Data(theta=0.8),)),
    )
