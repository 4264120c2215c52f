"""Each transformation, before and after."""

from typing import NamedTuple

import pytest

from qfuzz.transforms.chain import FollowUp, Link
from qfuzz.transforms.registry import program_transforms
from qfuzz.worker.metamorphic import broken_relation
from support.snippets import line_of, program_of


class Example(NamedTuple):
    before: str
    after: str
    relation: str = "same as the source, global phase included"
    seed: int = 1


ASSERTED = "same as the source, up to global phase; from all zeros only; bits that stay 0: 0"
EXAMPLES = {
    "projective-assertion": Example(
        "qubit[1] q; h q[0];", "qubit[1] q; bit[1] flag0; h q[0]; h q[0]; flag0[0] = measure q[0]; h q[0];", ASSERTED
    ),
    "swap-assertion": Example(
        "qubit[1] q; h q[0];",
        "qubit[2] q; bit[1] flag0; h q[0]; h q[0]; swap q[0], q[1]; flag0[0] = measure q[1]; h q[0];",
        ASSERTED,
    ),
    "ndd-assertion": Example(
        "qubit[1] q; h q[0];",
        "qubit[2] q; bit[1] flag0; h q[0]; h q[0]; h q[1]; cz q[1], q[0]; h q[1]; flag0[0] = measure q[1]; h q[0];",
        ASSERTED,
    ),
    "discovered-rule": Example(
        "qubit[2] q; cx q[0], q[1]; rz(0.5) q[1]; cx q[0], q[1];",
        "qubit[2] q; cx q[1], q[0]; rz(0.5) q[0]; cx q[1], q[0];",
        seed=2,
    ),
    "relabel-qubits": Example(
        "qubit[3] q; h q[0]; cx q[0], q[1];",
        "qubit[3] q; h q[0]; cx q[0], q[2];",
        relation="same as the source, global phase included; qubits 1→2, 2→1",
    ),
    "insert-inverse-pair": Example(
        "qubit[1] q; t q[0];",
        "qubit[1] q; t q[0]; t q[0]; tdg q[0];",
    ),
    "add-idle-qubits": Example(
        "qubit[1] q; h q[0];",
        "qubit[2] q; h q[0];",
    ),
    "angles-to-symbols": Example(
        "qubit[1] q; rz(0.5) q[0];",
        "input float[64] theta0; qubit[1] q; rz(theta0) q[0];",
    ),
    "split-parts": Example(
        "qubit[3] q; bit[1] c; h q[0]; cx q[1], q[2]; c[0] = measure q[2];",
        "qubit[1] q; h q[0];",
        relation="the source's marginal, up to global phase; qubits 1→none, 2→none; bits 0→none",
    ),
    "commute": Example(
        "qubit[2] q; t q[0]; cx q[0], q[1];",
        "qubit[2] q; cx q[0], q[1]; t q[0];",
    ),
    "split-rotation": Example(
        "qubit[1] q; rz(pi) q[0];",
        "qubit[1] q; rz(-5 * pi / 4) q[0]; rz(9 * pi / 4) q[0];",
    ),
    "merge-rotations": Example(
        "qubit[2] q; rz(0.25) q[0]; h q[1]; rz(0.5) q[0];",
        "qubit[2] q; rz(0.75) q[0]; h q[1];",
    ),
    "shift-by-period": Example(
        "qubit[2] q; crz(pi) q[0], q[1];",
        "qubit[2] q; crz(5 * pi) q[0], q[1];",
    ),
    "decompose": Example(
        "qubit[2] q; cy q[0], q[1];",
        "qubit[2] q; sdg q[1]; cx q[0], q[1]; s q[1];",
    ),
    "resynthesise-block": Example(
        "qubit[1] q; x q[0]; h q[0];",
        "qubit[1] q; u3(pi / 2, pi, -pi) q[0]; gphase(0.0);",
        seed=2,
    ),
    "conjugate-by-clifford": Example(
        "qubit[1] q; rz(0.5) q[0];",
        "qubit[1] q; h q[0]; rx(0.5) q[0]; h q[0];",
        seed=2,
    ),
    "pauli-twirl": Example(
        "qubit[2] q; cx q[0], q[1];",
        "qubit[2] q; y q[0]; y q[1]; cx q[0], q[1]; x q[0]; z q[1];",
        relation="same as the source, up to global phase",
    ),
    "wrap-in-gate": Example(
        "input float[64] theta; qubit[2] q; rz(theta) q[1];",
        "gate g0(p0) q0 { rz(p0) q0; } input float[64] theta; qubit[2] q; g0(theta) q[1];",
    ),
    "inline-gate": Example(
        "gate g(t) a, b { rz(t) a; cx a, b; } qubit[2] q; g(0.5) q[1], q[0];",
        "qubit[2] q; rz(0.5) q[1]; cx q[1], q[0];",
    ),
    "invert-twice": Example(
        "qubit[1] q; s q[0];",
        "qubit[1] q; inv @ sdg q[0];",
    ),
    "mirror": Example(
        "qubit[2] q; t q[0]; cx q[0], q[1];",
        "qubit[2] q; t q[0]; cx q[0], q[1]; cx q[0], q[1]; tdg q[0];",
        relation="does nothing, global phase included",
    ),
    "close-controls": Example(
        "qubit[2] q; negctrl @ h q[0], q[1];",
        "qubit[2] q; x q[0]; ctrl @ h q[0], q[1]; x q[0];",
    ),
    "unroll-loop": Example(
        "qubit[1] q; for int i in [1:2] { rz(i) q[0]; }",
        "qubit[1] q; rz(1.0) q[0]; rz(2.0) q[0];",
    ),
    "dead-branch": Example(
        "qubit[1] q; h q[0];",
        "qubit[2] q; bit[1] flag0; h q[0]; flag0[0] = measure q[1]; if (flag0[0]) { h q[0]; }",
        relation="same as the source, up to global phase; bits that stay 0: 0",
    ),
    "loop-once": Example(
        "qubit[1] q; h q[0];",
        "qubit[1] q; for int i in {0} { h q[0]; }",
    ),
    "defer-measurement": Example(
        "qubit[2] q; bit[1] c; c[0] = measure q[0]; if (c == 1) { x q[1]; }",
        "qubit[3] q; bit[1] c; cx q[0], q[2]; cx q[2], q[1]; c[0] = measure q[2];",
        relation="same as the source, up to global phase; further qubits are discarded",
    ),
    "teleport": Example(
        "qubit[1] q; h q[0];",
        "qubit[3] q; bit[1] flag0; bit[1] flag1; h q[1]; cx q[1], q[2]; cx q[0], q[1]; h q[0]; "
        "flag0[0] = measure q[0]; flag1[0] = measure q[1]; if (flag1[0]) { x q[2]; } if (flag0[0]) { z q[2]; "
        "} reset q[0]; reset q[1]; h q[2];",
        relation="same as the source, up to global phase; qubits end on 0→2",
    ),
    "ancilla-assertion": Example(
        "qubit[1] q; h q[0];",
        "qubit[2] q; bit[1] flag0; h q[1]; cz q[1], q[0]; h q[0]; cx q[1], q[0]; h q[1]; flag0[0] = measure q[1];",
        relation="same as the source, up to global phase; bits that stay 0: 0",
    ),
    "insert-hh": Example(
        "qubit[1] q; t q[0];",
        "qubit[1] q; h q[0]; h q[0]; t q[0];",
    ),
    "cancel-hh": Example(
        "qubit[1] q; h q[0]; h q[0]; t q[0];",
        "qubit[1] q; t q[0];",
    ),
    "insert-czcz": Example(
        "qubit[2] q; t q[0];",
        "qubit[2] q; cz q[1], q[0]; cz q[1], q[0]; t q[0];",
    ),
    "cancel-czcz": Example(
        "qubit[2] q; cz q[0], q[1]; cz q[0], q[1]; t q[0];",
        "qubit[2] q; t q[0];",
    ),
}
BOTH_WAYS = {
    ("swap-to-cx", "cx-to-swap"): ("swap q[2], q[0];", "cx q[2], q[0]; cx q[0], q[2]; cx q[2], q[0];"),
    ("x-to-hssh", "hssh-to-x"): ("x q[1];", "h q[1]; s q[1]; s q[1]; h q[1];"),
    ("z-to-ss", "ss-to-z"): ("z q[1];", "s q[1]; s q[1];"),
    ("cz-to-cx", "cx-to-cz"): ("cz q[1], q[0];", "h q[0]; cx q[1], q[0]; h q[0];"),
    ("toffoli-to-cx", "cx-to-toffoli"): (
        "ccx q[0], q[1], q[2];",
        "h q[2]; cx q[1], q[2]; tdg q[2]; cx q[0], q[2]; t q[2]; cx q[1], q[2]; tdg q[2]; cx q[0], q[2]; "
        "t q[1]; t q[2]; h q[2]; cx q[0], q[1]; t q[0]; tdg q[1]; cx q[0], q[1];",
    ),
}
for (forwards, backwards), sides in BOTH_WAYS.items():
    short, long = (f"qubit[3] q; {side}" for side in sides)
    EXAMPLES |= {forwards: Example(short, long), backwards: Example(long, short)}


@pytest.mark.parametrize("name", [transform.name for transform in program_transforms()])
def test_before_and_after(name):
    example = EXAMPLES[name]
    follow_up = FollowUp.of(program_of(example.before)).then(Link(name, example.seed))
    assert line_of(follow_up.program) == example.after
    assert follow_up.relation.describe() == example.relation
    assert broken_relation(follow_up) is None


@pytest.mark.parametrize(
    ("name", "gates"),
    [
        ("commute", "h q[0]; cx q[0], q[1];"),
        ("merge-rotations", "rz(1) q[0]; h q[0]; rz(2) q[0];"),
        ("merge-rotations", "pow(0.5) @ rz(5) q[0]; pow(0.5) @ rz(5) q[0];"),
        ("cx-to-swap", "cx q[0], q[1]; cx q[0], q[1]; cx q[0], q[1];"),
        ("cancel-hh", "h q[0]; h q[1];"),
        ("mirror", "c[0] = measure q[0]; h q[0];"),
        ("split-parts", "c[0] = measure q[0]; if (c[0]) { x q[1]; }"),
        ("defer-measurement", "c[0] = measure q[0]; if (c[0]) { reset q[1]; }"),
        ("ndd-assertion", "c[0] = measure q[0]; cx q[0], q[1];"),
        ("unroll-loop", "for int i in [0:3] { c[0] = measure q[0]; if (c[0]) { break; } }"),
    ],
)
def test_a_near_miss_of_the_precondition_is_left_alone(name, gates):
    source = FollowUp.of(program_of(f"qubit[2] q; bit[1] c; {gates}"))
    assert [source.then(Link(name, seed)) for seed in range(5)] == [None] * 5
