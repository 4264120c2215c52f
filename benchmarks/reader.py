"""How the OpenQASM reader's time and memory grow, and how soon it refuses a file past a limit.

Run it as `python benchmarks/reader.py`. Times are CPU seconds. The process is capped at 2 GB where the system allows.
"""

from __future__ import annotations

import contextlib
import random
import resource
import time
import tracemalloc

from qfuzz.program.qasm import QasmUnsupported, read_text

HEADER = 'OPENQASM 2.0;\ninclude "qelib1.inc";\nqreg q[20];\n'
PAST_A_LIMIT = {
    "a huge register": "qreg q[999999999];",
    "definitions that double 60 times": "gate g0 a { x a; }"
    + "".join(f"gate g{k + 1} a {{ g{k} a; g{k} a; }}" for k in range(60)),
    "a million brackets": "qreg q[1]; rx(" + "(" * 1_000_000,
    "wide broadcasts": "qreg q[100000];" + "h q;" * 1000,
    "nested loops to unroll": "qubit[2] q; for int i in [0:9999] for int j in [0:9999] x q[(i + j) % 2];",
    "subroutines that double 40 times": "def f0() { }"
    + "".join(f"def f{k + 1}() {{ f{k}(); f{k}(); }}" for k in range(40))
    + "f40();",
    "two million gates": HEADER + "cx q[0],q[1];\n" * 2_000_000,
    "8 MB in one statement": HEADER + "rx(" + "1+" * 4_000_000 + "1) q[0];",
}


def circuit(gates: int) -> str:
    rng, lines = random.Random(0), [HEADER]
    for _ in range(gates):
        a, b = rng.sample(range(20), 2)
        lines.append(rng.choice([f"h q[{a}];\n", f"cx q[{a}],q[{b}];\n", f"rz({rng.random()}*pi) q[{a}];\n"]))
    return "".join(lines)


def seconds(text: str, repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        read_text(text)
        times.append(time.process_time() - start)
    return min(times)


def peak_megabytes(text: str) -> float:
    tracemalloc.start()
    read_text(text)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main() -> None:
    with contextlib.suppress(ValueError):  # macOS has no such cap
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
    for gates, repeats in ((30, 200), (10_000, 5), (100_000, 3)):
        text = circuit(gates)
        print(f"{gates:>7,} gates: {seconds(text, repeats) * 1000:8.2f} ms, {peak_megabytes(text):6.2f} MB")
    for name, text in PAST_A_LIMIT.items():
        start = time.process_time()
        try:
            read_text(text)
        except QasmUnsupported as error:
            print(f"{name}: refused in {time.process_time() - start:.2f} s ({error.cause})")
        else:
            raise SystemExit(f"{name}: not refused")


if __name__ == "__main__":
    main()
