"""Running a script or loading QPY, and reporting on each circuit that it leaves behind.

Each report is sent as soon as it is known, so that a later abort loses only what comes after it.
"""

from __future__ import annotations

import base64
import collections
import io
import sys
from collections.abc import Iterator
from typing import Any

from qiskit import QuantumCircuit, qpy, transpile
from qiskit.circuit import CONTROL_FLOW_OP_NAMES
from qiskit.exceptions import QiskitError
from qiskit.transpiler import PassManagerConfig

from qfuzz.targets.calls.hosted.script import Send, describe, execute, lines_in
from qfuzz.targets.host.adapter import Unreadable
from qfuzz.targets.qiskit.hosted.backends import describe_backend
from qfuzz.targets.qiskit.hosted.harvest.neutral import Senseless, program_of

MAX_CIRCUITS = 1000
_CONTAINER_DEPTH = 3
_BASIS = ["rz", "sx", "x", "cx", *sorted(CONTROL_FLOW_OP_NAMES)]


def gather(request: dict[str, Any], send: Send) -> None:
    """The request holds `qpy` in base 64, or else `source` and its `path`."""
    circuits = _load(request["qpy"], send) if "qpy" in request else _run(request["source"], request["path"], send)
    if len(circuits) > MAX_CIRCUITS:
        send({"skipped": f"{len(circuits) - MAX_CIRCUITS:,} circuits past the limit of {MAX_CIRCUITS:,}"})
    unreadable = []
    for name, circuit in circuits[:MAX_CIRCUITS]:
        try:
            send({"name": name, "program": program_of(circuit)})
        except Unreadable as obstacle:
            send({"skipped": f"{name}: qfuzz cannot hold {obstacle}, so it was only transpiled, for crashes"})
            unreadable.append((name, circuit))
        except Senseless as fault:
            send({"skipped": f"{name}: {fault}"})
        except BaseException as error:  # reading asks the script's own classes for their definitions
            send({"skipped": f"{name}: reading it raised {describe(error)}"})
    for name, circuit in unreadable:
        _try_to_crash(name, circuit, request["path"], send)


def _load(encoded: str, send: Send) -> list[tuple[str, Any]]:
    try:
        loaded = qpy.load(io.BytesIO(base64.b64decode(encoded)))
    except BaseException as error:  # a panic is no `Exception`
        send({"error": f"Qiskit cannot load it as QPY ({describe(error)})"})
        return []
    return [(circuit.name, circuit) for circuit in loaded if isinstance(circuit, QuantumCircuit)]


def _run(source: str, path: str, send: Send) -> list[tuple[str, Any]]:
    made, presets = _record_circuits(path), _record_presets()
    variables = execute(source, path, "qiskit", send)
    targeted = [config for config in reversed(presets) if config.target and config.target.num_qubits]
    for config in sorted(targeted, key=lambda config: config.target.qargs is None)[:1]:  # a simulator comes last
        send({"backend": describe_backend(config)})
    found = [pair for name, value in list(variables.items()) for pair in _circuits_in(name, value, _CONTAINER_DEPTH)]
    first_names: dict[int, tuple[str, Any]] = {}
    for name, circuit in found or made:
        first_names.setdefault(id(circuit), (name, circuit))
    return [(name, circuit) for name, circuit in first_names.values() if len(getattr(circuit, "data", ()))]


def _record_circuits(path: str) -> list[tuple[str, Any]]:
    """The circuits that the script itself constructs, for scripts that keep them all inside functions."""
    made: list[tuple[str, Any]] = []
    construct = QuantumCircuit.__init__

    def recording(circuit: Any, *args: Any, **kwargs: Any) -> None:
        construct(circuit, *args, **kwargs)
        caller = sys._getframe(1)
        if caller.f_code.co_filename == path and len(made) < MAX_CIRCUITS:
            made.append((f"line {caller.f_lineno}", circuit))

    QuantumCircuit.__init__ = recording
    return made


def _record_presets() -> collections.deque[Any]:
    """The configurations of the script's latest presets. Its backend may be in no variable, but is in these."""
    configs: collections.deque[Any] = collections.deque(maxlen=20)
    construct = PassManagerConfig.__init__

    def recording(config: Any, *args: Any, **kwargs: Any) -> None:
        construct(config, *args, **kwargs)
        configs.append(config)

    PassManagerConfig.__init__ = recording
    return configs


def _circuits_in(name: str, value: Any, depth: int) -> Iterator[tuple[str, Any]]:
    if isinstance(value, QuantumCircuit):
        yield name, value
    elif depth and isinstance(value, (list, tuple, dict)) and not name.startswith("__"):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(item, (QuantumCircuit, list, tuple, dict)):
                yield from _circuits_in(f"{name}[{key!r}]", item, depth - 1)


def _try_to_crash(name: str, circuit: Any, path: str, send: Send) -> None:
    try:
        drawing = str(circuit.draw("text", fold=120))[:4000]
    except Exception as error:
        drawing = f"(no drawing: {describe(error)})"
    for level in range(4):
        call = f"transpile({name}, basis_gates={_BASIS}, optimization_level={level}, seed_transpiler=0)"
        send({"compiling": f"{call}\n{drawing}"})
        try:
            transpile(circuit, basis_gates=_BASIS, optimization_level=level, seed_transpiler=0)
        except (QiskitError, MemoryError):
            continue  # raised on purpose, or by our own limit
        except BaseException as error:
            if not lines_in(path, error):
                send({"crash": describe(error)})
                break
    send({"compiling": ""})
