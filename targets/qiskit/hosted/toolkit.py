"""The functions that source rendered for Qiskit may call."""

from qfuzz.targets.qiskit.hosted.building import custom_gate, make_target, resynthesise, with_formulas
from qfuzz.targets.qiskit.hosted.conformance import (
    broken_routing,
    left_over,
    lost_definitions,
    malformed,
    mistimed,
    not_lowered,
    outside_basis,
    stays_symbolic,
    too_wide,
    uncoupled,
    unsupported,
    wrong_angles,
)
from qfuzz.targets.qiskit.hosted.layouts import (
    bits_by_position,
    declared_places,
    placement,
    tracer,
    with_inputs_renamed,
    with_symbols_renamed,
)
from qfuzz.targets.qiskit.hosted.removal import changed_besides_final, final_measurement_problems, reset_left
from qfuzz.targets.qiskit.hosted.simulation import bind, simulate, unitary, wires_of
from qfuzz.targets.qiskit.hosted.simulators import aer_counts, aer_state, matrix_steps

__all__ = [
    "aer_counts",
    "aer_state",
    "bind",
    "bits_by_position",
    "broken_routing",
    "changed_besides_final",
    "custom_gate",
    "declared_places",
    "final_measurement_problems",
    "left_over",
    "lost_definitions",
    "make_target",
    "malformed",
    "matrix_steps",
    "mistimed",
    "not_lowered",
    "outside_basis",
    "placement",
    "reset_left",
    "resynthesise",
    "simulate",
    "stays_symbolic",
    "too_wide",
    "tracer",
    "uncoupled",
    "unitary",
    "unsupported",
    "wires_of",
    "with_formulas",
    "with_inputs_renamed",
    "with_symbols_renamed",
    "wrong_angles",
]
