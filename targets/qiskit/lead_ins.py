"""Steps that put a circuit in a form which programs do not have, without changing its meaning."""

from __future__ import annotations

import random

from qfuzz.program.features import Feature
from qfuzz.targets.qiskit.rows import INPUT, by_definitions, row
from qfuzz.targets.qiskit.state import RESTRUCTURES, TIMING, Fact
from qfuzz.targets.steps.entry import Gates, Use, holding
from qfuzz.targets.steps.options import Option, fewer, plain

PRODUCTS = ("PauliProductMeasurement", "PauliProductRotationGate")
_QISKITS_QUBITS, _QISKITS_BITS = ("q", "ancilla"), ("meas", "c")  # its names for the registers of its own making
_OTHER_REGISTERS = ("q0", "q1", "ancilla0", "anc", "control", "target", "Q")
_FRAMES = frozenset({"x", "y", "h", "s", "sdg", "cx", "cz", *PRODUCTS})


def _draw_registers(rng: random.Random, use: Use) -> list[str]:
    others = rng.sample(_OTHER_REGISTERS + _QISKITS_BITS, rng.choice((0, 0, 1, 1, 2)))
    names = [*rng.sample(_QISKITS_QUBITS, rng.choice((1, 1, 1, 2, 0 if others else 1))), *others]
    return rng.sample(names, len(names))


def _with_products(use: Use) -> Gates | None:
    return use.state.gates and use.state.gates | _FRAMES


LEAD_INS = (
    row(
        "with_conjugation",
        f"compiled = {INPUT}.compose({INPUT}).compose({INPUT}.inverse())",
        "operation",
        share=0,
        contract=by_definitions,
        needs=Fact.INVERTIBLE | Fact.GATES_ONLY,
        breaks=RESTRUCTURES & ~Fact.GATES_ONLY,
        max_size=60,
    ),
    row(
        "with_details",
        lambda use: f"compiled = with_details({INPUT}, {plain(use['registers'])!r})",
        "operation",
        share=0,
        options={"registers": Option(_draw_registers, 1, default=("q",), simpler=fewer)},
        needs=Fact.NO_STORES,
        breaks=TIMING,
    ),
    row(
        "with_commuting_blocks",
        lambda use: f"compiled = with_commuting_blocks({use.arguments(INPUT)})",
        "operation",
        share=0,
        options={"full_width": Option((False,), chance=0.06)},
        needs=Fact.FLAT | Fact.BOUND | Fact.NO_STORES | Fact.TRANSLATED,
        breaks=RESTRUCTURES,
        conditions=[lambda use: use.device and "rzz" in use.device.basis],
    ),
    row(
        "with_pauli_products",
        lambda use: f"compiled = with_pauli_products({INPUT}, {use['frames']!r})",
        "operation",
        share=1.5,
        options={"frames": Option(range(1, 100), chance=1, default=0)},
        needs=Fact.HONEST_NAMES,
        breaks=RESTRUCTURES,
        output_gates=_with_products,
        wants=holding(Feature.MEASURE, "rz", "rx", "ry"),
        after=(
            ("CommutativeOptimization",),
            ("CommutativeCancellation",),
            ("CommutativeInverseCancellation",),
            ("RemoveIdentityEquivalent",),
            ("HighLevelSynthesis",),
            ("generate_preset_pbc_pass_manager",),
            ("transpile",),
            ("qpy.dump",),
        ),
        requires="PauliProductRotationGate",
    ),
)
