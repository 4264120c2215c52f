"""The functions that source rendered for Qiskit may call."""

# ruff: noqa: F401

from qfuzz.targets.host.effects import above, undone, unequal
from qfuzz.targets.host.growth import time_doubling
from qfuzz.targets.qiskit.hosted.analysis import (
    detours,
    longest_chain,
    misreported,
    name_counts,
    separate_parts,
    unrolled_size,
    wrongly_grouped,
)
from qfuzz.targets.qiskit.hosted.backends import calibrated_target, estimated_error
from qfuzz.targets.qiskit.hosted.budgets import changed_observable, over_budget
from qfuzz.targets.qiskit.hosted.building import (
    custom_gate,
    gate_costs,
    make_target,
    resynthesise,
    rotation_templates,
    with_formulas,
)
from qfuzz.targets.qiskit.hosted.conformance import (
    broken_objects,
    broken_routing,
    left_over,
    lost_definitions,
    lost_details,
    malformed,
    not_lowered,
    outline,
    outside_basis,
    outside_bounds,
    stays_symbolic,
    too_wide,
    uncoupled,
    unsupported,
    wrong_angles,
)
from qfuzz.targets.qiskit.hosted.decoupling import misplaced_pulses, not_orthogonal, stretched
from qfuzz.targets.qiskit.hosted.effects import (
    Witness,
    are_inverse,
    as_star,
    first_resets,
    idle_in_blocks,
    is_plain,
    is_reducible,
    is_unrollable,
    left,
    left_before,
    left_in_pairs,
    not_a_line,
    not_expanded,
    outside_cone,
    scopes,
    settled_controls,
    uncancelled,
    unless_shorter,
    with_followers,
    wrong_delays,
    wrong_swaps,
)
from qfuzz.targets.qiskit.hosted.ibm import (
    fake_backend,
    has_runtime,
    with_plain_measurements,
    wrongly_converted,
    wrongly_rounded,
)
from qfuzz.targets.qiskit.hosted.layouts import (
    bits_by_position,
    declared_places,
    placement,
    tracer,
    with_inputs_renamed,
    with_symbols_renamed,
)
from qfuzz.targets.qiskit.hosted.plugins import broken_offer
from qfuzz.targets.qiskit.hosted.removal import changed_besides_final, final_measurement_problems, reset_left
from qfuzz.targets.qiskit.hosted.reshaping import (
    angle_wrapping,
    damaged,
    relative,
    used_before,
    with_commuting_blocks,
    with_details,
    with_pauli_products,
    with_template,
)
from qfuzz.targets.qiskit.hosted.simulation import bind, simulate, unitary, wires_of
from qfuzz.targets.qiskit.hosted.simulators import aer_counts, aer_state, matrix_steps
from qfuzz.targets.qiskit.hosted.timing import misscheduled, mistimed
