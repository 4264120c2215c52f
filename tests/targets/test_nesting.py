"""A program within the reader's limits on nesting becomes valid Python, or is declined."""

import contextlib

import pytest

from qfuzz.api.sdks import adapter_of
from qfuzz.program import form
from qfuzz.program.qasm.limits import MAX_EXPRESSION_DEPTH, MAX_NESTING
from qfuzz.targets.compiler import Declined
from qfuzz.targets.host.session import Session
from qfuzz.targets.registry import compiler_class
from qfuzz.targets.target import host_info

X, BIT = form.Gate("x", (0,)), form.Bits((0,))


def nested(wrap, inner, depth):
    for _ in range(depth - 1):
        inner = wrap(inner)
    return inner


def deep_operations(blocks, terms):
    yield nested(lambda op: form.If(BIT, (op,)), X, blocks)
    yield nested(lambda op: form.For((0,), (op,)), X, blocks)
    yield nested(lambda op: form.Box((op,)), X, blocks)
    yield nested(lambda op: form.Switch(BIT, (((1,), (op,)),)), X, blocks)
    yield form.Gate("rx", (0,), (nested(lambda angle: form.Arith("+", (angle, 1.0)), form.Symbol("a"), terms),))
    yield form.If(nested(lambda value: form.Logic("^", (value, form.Bits((1,)))), BIT, terms), (X,))


@pytest.mark.parametrize("sdk", ["qiskit", "tket", "cirq"])
def test_deep_programs_are_python_or_declined(sdk):
    compiler, written = compiler_class(sdk)(host_info(Session(adapter_of(sdk)).describe())), 0
    for op in (*deep_operations(8, 8), *deep_operations(MAX_NESTING, MAX_EXPRESSION_DEPTH)):
        body = form.Measure((0,), (0,)), form.Measure((0,), (1,)), op
        program = form.Program((form.Register("q", 1),), (form.Register("c", 2),), body, (form.Data(a=0.3),))
        with contextlib.suppress(Declined):
            compile(compiler.render(program), "source", "exec")
            written += 1
    assert written >= 3
