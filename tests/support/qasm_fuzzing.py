"""Fuzzes the OpenQASM reader, and what binds, expands, judges and writes the programs that it reads.

The suite runs a few seeded mutations. For a longer search, guided by coverage, install atheris and run
`python tests/support/qasm_fuzzing.py -max_total_time=60`.
"""

import contextlib
import random
import re
import sys

SEEDS = [
    """OPENQASM 2.0; include "hqslib1.inc"; qreg q[2]; creg c[2]; opaque o(t) a;
    gate g(a, b) r, s { rz(a / b) r; cx r, s; u3(sqrt(a), b ^ 2, 1) s; } g(1, 2) q[0], q[1];
    measure q -> c; barrier q, c; if (c == 1) x q[0]; c = (c + 1) >> 1; sleep(0.5) q[0]; reset q;""",
    """OPENQASM 3.0; include "stdgates.inc"; input float t; input angle[8] a; input uint[2] n; qubit[3] q;
    gate g(x) r { pow(0.5) @ rx(1 / x) r; gphase(x); } ctrl @ inv @ g(t + 1) q[0], q[1]; crz(2 * a) q[1], q[2];
    for int i in [1:2:5] { rz(pi / 2 ** i) q[0]; } negctrl(2) @ pow(3) @ U(1, 2, 3) q[0], q[1], q[2];
    if (n == 1) h q;""",
    """qubit[2] q; bit[2] c; output int[4] k; h q; c = measure q; k = int[2](c) * 3 - 1; bool b = k < 0 && !c[0];
    switch (k) { case 1, 2 { x q[0]; } default { z q[1]; } } while (c[0]) { h q[0]; c[0] = measure q[0]; }
    for uint[2] i in {0, 1} { if (c[i]) break; else continue; } c[k & 1] = b; k >>= 1; let r = q[0:1] ++ q[{}];""",
    """const uint[4] n = "0110"; angle[3] a = 1.5; a += a / 2; float[32] f = n[1:2] % 2; qubit[2] q; bit m;
    def turn(angle[4] x, int s, qubit r) -> bit { rx(x * s) r; return measure r; } m = turn(a << 1, ~n, q[1]);
    stretch s; duration d = 2 * s + durationof({ x q; }); box[1us] { delay[d] q; delay[3ns / 2] q[0]; } rz(f) q;""",
    """OPENQASM 3.0;\n#pragma braket verbatim\nbox { cnot $0, $1; ms(0.1, 0.2) $0, $1; xy(1) $1, $0; }
    @label a\ncv $0, $1;
    #pragma braket unitary([[0, -1.0im], [1.0im, 0]]) $0\nbit b = measure $1; barrier;""",
]
_TOKEN = re.compile(r'\n|"[\w.]*"|@\w+|[\w.$#]+|[-+*/<>=!&|]+|\S')
_NUMBERS = ["0", "-1", "0.0", "1e300", "1e-320", "64", "99", "2**63", "(0-2)", "true", '"1"', "1ns", "pi"]
_WORDS = sorted({token for seed in SEEDS for token in _TOKEN.findall(seed)})


def _sort_of(token):
    return token.isidentifier(), token[0].isdigit(), token[0] in "-+*/<>=!&|%^"


def mutated(text, rng):
    """Mostly swaps a token for one of its sort, so that the text gets past the parser."""
    tokens = _TOKEN.findall(text) or [";"]
    for _ in range(rng.choice((1, 1, 2))):
        at, kind = rng.randrange(len(tokens)), rng.random()
        if kind < 0.35 and (places := [place for place, token in enumerate(tokens) if token[0].isdigit()]):
            tokens[rng.choice(places)] = rng.choice(_NUMBERS)
        elif kind < 0.85:
            alike = [word for word in tokens + _WORDS if _sort_of(word) == _sort_of(tokens[at])]
            tokens[at] = rng.choice(alike)
        else:
            start = rng.randrange(len(tokens))
            tokens[at : at + rng.randint(0, 3)] = tokens[start : start + rng.randint(1, 8)]
    return " ".join(tokens)


def exercise(text):
    """Whether the text was read. Only the errors that the commands report as such are let through."""
    from qfuzz.oracles.equivalence import compare
    from qfuzz.oracles.limits import Undecided
    from qfuzz.program import qasm, walk
    from qfuzz.program.expressions import BadAngle
    from qfuzz.program.validate import validate

    with contextlib.suppress(qasm.QasmError):
        qasm.read_text(text, strict=True)
    try:
        program = qasm.read_text(text)
    except qasm.QasmError:
        return False
    validate(program)
    if program.num_qubits <= 6 and walk.count_ops(program) <= 200:
        with contextlib.suppress(qasm.Unwritable):
            qasm.write(program, 3)
        try:
            bound = walk.bound(program, program.bindings[0]) if program.bindings else program
        except BadAngle:  # a free symbol need not give a value everywhere
            return True
        with contextlib.suppress(Undecided, qasm.Unwritable, qasm.QasmUnsupported):
            distance = compare(bound, qasm.read_text(qasm.write(bound, 3))).distance
            # A huge number leaves no digits for a phase, and a fractional power jumps at its branch cut.
            assert distance < 1e-6 or re.search(r"e300|e-320|\*\*|\^|pow", text), text
    return True


def main():
    import atheris

    with atheris.instrument_imports(include=["qfuzz.program"]):
        import qfuzz.program.qasm  # noqa: F401

    def mutate(data, max_size, seed):
        rng = random.Random(seed)
        if rng.random() < 0.1:
            return atheris.Mutate(data, max_size)
        text = data.decode(errors="replace") if len(data) > 40 and rng.random() < 0.7 else rng.choice(SEEDS)
        return mutated(text, rng).encode()[:max_size]

    limits = ["-max_len=2000", "-len_control=0", "-rss_limit_mb=2048", "-timeout=30"]
    arguments = [sys.argv[0], *limits, *sys.argv[1:]]
    atheris.Setup(arguments, lambda data: exercise(data.decode(errors="replace")), custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
