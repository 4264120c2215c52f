"""The functions that source rendered for Qiskit may call."""

# ruff: noqa: F401

from qfuzz.targets.host.growth import time_doubling
from qfuzz.targets.qiskit.hosted.backends import calibrated_target, estimated_error
from qfuzz.targets.qiskit.hosted.building import custom_gate, make_target, resynthesise, with_formulas
from qfuzz.targets.qiskit.hosted.conformance import (
    broken_objects,
    broken_routing,
    left_over,
    lost_definitions,
    malformed,
    mistimed,
    not_lowered,
    outline,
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
