"""Records the transformers that a script runs. See `targets.watching`."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any

import cirq
from cirq.transformers import gauge_compiling, transformer_api

from qfuzz.targets.cirq.hosted import toolkit
from qfuzz.targets.cirq.hosted.pairing import pair
from qfuzz.targets.cirq.hosted.readback import read
from qfuzz.targets.watching.calls import Pass
from qfuzz.targets.watching.recording import (
    APPROXIMATES,
    RENAMES_QUBITS,
    RUNS_GIVEN_CODE,
    Recording,
    Sdk,
    innermost,
    is_wanted,
    own_pass,
    scalars,
    wrap,
)

SDK = Sdk("cirq", "cirq", cirq.__version__, toolkit, read, pair)
_PRESET, _PRESET_STAGE = "optimize_for_target_gateset", "_decompose_operations_to_target_gateset"
_LARGEST_ATOL = 1e-7  # that the tables' allowance covers
# These lack the decorator `cirq.transformer`.
_FUNCTIONS = (
    "apply_lazy_args_on_circuit_operation",
    "map_clean_and_borrowable_qubits",
    "merge_k_qubit_unitaries_to_circuit_op",
    "merge_operations_to_circuit_op",
    "merge_single_qubit_gates_to_phxz_symbolized",
    "toggle_tags",
    "unroll_circuit_op",
    "unroll_circuit_op_greedy_earliest",
    "unroll_circuit_op_greedy_frontier",
)
_CLASSES = ("CPhaseGaugeTransformerMM", "IdleMomentsGauge")


def install() -> None:
    wrap(transformer_api, "_transform_and_log", _decorated)
    wrap(cirq.RouteCQC, "route_circuit", _method)
    for name in filter(vars(cirq.transformers).__contains__, _FUNCTIONS):
        wrap(cirq.transformers, name, _function)
    for name in filter(vars(gauge_compiling).__contains__, _CLASSES):
        wrap(getattr(gauge_compiling, name), "__call__", _method)


def _decorated(original: Any, deep: bool, function: Any, name: str, circuit: Any, *args: Any, **kwargs: Any) -> Any:
    __tracebackhide__ = True
    run = functools.partial(original, deep, function, name, circuit, *args, **kwargs)
    is_method = function.__module__ == transformer_api.__name__
    subject = inspect.getclosurevars(function).nonlocals["self"] if is_method else function
    is_stage = name == _PRESET_STAGE and innermost() is not None
    return run() if is_stage or isinstance(subject, cirq.RouteCQC) else _record(subject, circuit, kwargs, run)


def _function(original: Any, *args: Any, **kwargs: Any) -> Any:
    __tracebackhide__ = True
    return _record(original, args[0] if args else kwargs.get("circuit"), kwargs, lambda: original(*args, **kwargs))


def _method(original: Any, self: Any, *args: Any, **kwargs: Any) -> Any:
    __tracebackhide__ = True
    return _record(self, args[0] if args else kwargs.get("circuit"), kwargs, lambda: original(self, *args, **kwargs))


def _record(subject: Any, circuit: Any, options: dict[str, Any], run: Callable[[], Any]) -> Any:
    __tracebackhide__ = True
    if not is_wanted(subject):
        return run()
    definition = subject if inspect.isroutine(subject) else type(subject)
    name = next((key for key, value in vars(gauge_compiling).items() if value is subject), definition.__name__)
    with Recording(SDK, name, subject, name == _PRESET or not SDK.owns(definition)) as recording:
        with recording.looking():
            _describe(recording, definition, options)
            before = circuit.unfreeze(copy=True)  # operations are immutable, so the reading can wait
        result = run()
        if not recording.call.unread:
            with recording.looking():
                _read_both(recording, before, result)
    return result


def _read_both(recording: Recording, before: Any, result: Any) -> None:
    recording.begin(before)
    after = result[0] if isinstance(result, tuple) else result
    initial = final = recording.before.qubits
    if isinstance(recording.subject, cirq.RouteCQC):
        initial = [result[1][qubit] for qubit in initial]
        final = [result[2].get(qubit, qubit) for qubit in initial]
        recording.note_moves(True)
    gates = (op.gate for op in toolkit.leaves(before.all_operations()) if op.gate is not None)
    # The decomposition of a user's gate need not have the gate's phase.
    recording.call.words = "up-to-phase" * any(not SDK.owns(type(gate)) for gate in gates)
    old, new = set(initial), after.all_qubits()
    recording.excuse(RENAMES_QUBITS, recording.is_pipeline and old - new and new - old)
    new_keys = cirq.measurement_key_names(after) - cirq.measurement_key_names(before)
    recording.excuse("it adds or renames measurement keys", new_keys)
    recording.end(after, initial, final, recording.before.bits)


def _describe(recording: Recording, definition: Any, options: dict[str, Any]) -> None:
    if not SDK.owns(definition):
        recording.call.passes = [own_pass(definition, recording.subject)]
        return
    name, gateset = recording.call.name, options.get("gateset")
    deep = {"deep": True} if getattr(options.get("context"), "deep", False) else {}
    recording.call.passes = [Pass(name, _PRESET if name == _PRESET_STAGE else name, scalars(options) | deep)]
    is_known = gateset is None or type(gateset) in (cirq.CZTargetGateset, cirq.SqrtIswapTargetGateset)
    recording.excuse(RUNS_GIVEN_CODE, options.get("rewriter") or options.get("decomposer") or not is_known)
    recording.excuse(APPROXIMATES, max(options.get("atol", 0), getattr(gateset, "atol", 0)) > _LARGEST_ATOL)
    recording.excuse("it gives its symbols new values", "sweep" in options)
    recording.excuse(RENAMES_QUBITS, name == "map_clean_and_borrowable_qubits")
