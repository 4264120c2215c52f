"""Devices for Qiskit: drawing them, and writing them as a basis, a coupling map or a Target.

A device's options are those of the toolkit's `make_target`, and count only where `target` is among them. A user's
backend has the `instructions` and `timing` of `calibrated_target` in their place. With `generic`, the target is that of
a `GenericBackendV2` with this seed, whose error rates are all different.
"""

from __future__ import annotations

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import pi
from typing import Any

from qfuzz.program.features import Feature, gate_names
from qfuzz.program.form import NO_DATA, Data
from qfuzz.program.gates import GATES
from qfuzz.targets.compiler import Declined
from qfuzz.targets.devices import draw_device
from qfuzz.targets.qiskit.gates import BASIC
from qfuzz.targets.qiskit.state import Fact
from qfuzz.targets.settings import Device
from qfuzz.targets.steps.entry import Use
from qfuzz.targets.steps.options import plain

_EULER_SETS = (
    *[("rz", "sx", "x")] * 4,
    *[("u",), ("rz", "sx"), ("rz", "rx"), ("rz", "sx", "rx", "x")] * 2,
    ("rx", "ry"),
    ("rx", "ry", "rz"),
    ("p", "sx"),
    ("u3",),
    ("u1", "u2", "u3"),
    ("r",),
    ("rz", "h"),
    ("u1", "rx"),
)
_ENTANGLERS = ("cx", "cx", "cx", "cx", "cz", "cz", "cz", "ecr", "ecr", "rzz", "rxx", "iswap", "rzx", "ryy", "cp", "crx")
_ORIENTABLE = ("cx", "cz", "ecr")
_ONE_QUBIT, _TWO_QUBIT, _THREE_QUBIT = (
    tuple(sorted(name for name in BASIC if GATES[name].num_qubits == width)) for width in (1, 2, 3)
)
_ERRORS = (0.0, 1e-9, 1e-4, 1e-3, 0.01, 0.03, 0.2, 0.75, 1.0)
_TARGET_OPTIONS = ("one_gate_per_edge", "fixed_angles", "errors", "durations", "pulse_alignment", "acquire_alignment")
_TIMING = ("dt", "granularity", "min_length", "pulse_alignment", "acquire_alignment")
_LISTED_WIDTH = 12  # a target without edges lists every pair only up to here


@dataclass(frozen=True)
class Hardware:
    """The chances that a drawn device has each trait. `bases` replaces the random universal bases."""

    coupled: float = 0.0
    directed: float = 0.0
    disconnected: float = 0.0
    target: float = 0.0
    timed: float = 0.0
    fixed_angles: float = 0.15
    generic: float = 0.25
    own_basis: float = 0.0  # just the gates of the program, which need not be universal
    bases: tuple[tuple[str, ...], ...] = ()

    def __call__(self, rng: random.Random, use: Use) -> Device:
        own = sorted(gate_names(use.program) & BASIC)
        if own and use.state.has(Fact.LOWERED) and rng.random() < self.own_basis:
            return Device(use.state.width, basis=tuple(own))
        wanted = replace(self, target=1) if use.has(Feature.BREAK) else self  # only a Target can list it
        wanted = replace(wanted, generic=0) if use.has(Feature.BOX) else wanted  # not every release's backend has one
        return _draw_hardware(rng, wanted, use.state.width, own)


def is_target(device: Device | None) -> bool:
    return device is not None and bool(device.basis) and "target" in device.options


def is_generic(device: Device | None) -> bool:
    return is_target(device) and device is not None and bool(device.edges) and "generic" in device.options


def is_timed(device: Device | None) -> bool:
    return is_target(device) and device is not None and bool(device.options.get("durations"))


def gates_fit_grid(device: Device) -> bool:
    """Qiskit aligns instructions on the assumption that only delays can put them off the grid."""
    grid = math.lcm(device.options.get("pulse_alignment", 1), device.options.get("acquire_alignment", 1))
    return all(duration % grid == 0 for duration in device.options.get("durations", ()))


def is_reachable(basis: Sequence[str], entangling: bool, by_synthesis: bool = False) -> bool:
    """Whether Qiskit has the rules, or the decomposers, to write any circuit in this basis."""
    names = set(basis)
    rotations = any(names.issuperset(euler) for euler in _EULER_SETS if not (by_synthesis and "h" in euler))
    return rotations and not (entangling and names.isdisjoint(_ORIENTABLE if by_synthesis else _ENTANGLERS))


def draw_basis(rng: random.Random, own: Sequence[str], coupled: bool, directed: bool) -> tuple[str, ...]:
    """A universal basis, often with more gates than it needs, among them the program's `own`."""
    entanglers = _ORIENTABLE if directed else _ENTANGLERS
    names = [*rng.choice(_EULER_SETS), rng.choice(entanglers)]
    if rng.random() < 0.25:
        names.append(rng.choice(entanglers))
    if rng.random() < 0.35:
        names += rng.sample(_ONE_QUBIT, rng.randint(1, 3))
    if not directed and rng.random() < 0.15:
        names.append(rng.choice(_TWO_QUBIT if coupled else _TWO_QUBIT + _THREE_QUBIT))
    if rng.random() < 0.25:
        names += [name for name in own if GATES[name].num_qubits <= (1 if directed else 2 if coupled else 3)]
    return tuple(dict.fromkeys(names))


def _draw_hardware(rng: random.Random, wanted: Hardware, width: int, own: Sequence[str]) -> Device:
    timed, coupled = rng.random() < wanted.timed, rng.random() < wanted.coupled
    device = Device(max(1, width))
    if coupled or (timed and width > _LISTED_WIDTH):
        directed, disconnected = rng.random() < wanted.directed, rng.random() < wanted.disconnected
        device = draw_device(rng, width, directed=directed, disconnected=disconnected)
    edges = device.edges is not None
    basis = rng.choice(wanted.bases) if wanted.bases else draw_basis(rng, own, edges or timed, device.directed)
    if not (timed or rng.random() < wanted.target):
        return replace(device, basis=basis)
    options: dict[str, Any] = {"target": True}
    if edges and not (timed or wanted.bases) and rng.random() < wanted.generic:
        return replace(device, basis=basis, options=Data(options, generic=rng.randrange(100)))
    two_qubit = [name for name in basis if name in _TWO_QUBIT]
    if edges and not wanted.bases and rng.random() < 0.4 and set(two_qubit) <= set(_ENTANGLERS):
        basis = tuple(dict.fromkeys((*basis, *rng.sample(_ORIENTABLE, 2))))
        options["one_gate_per_edge"] = True
    if not wanted.bases and not device.directed and rng.random() < wanted.fixed_angles:
        name = rng.choice(("rx", "rx", "ry", "rzx", "rxx", "rzz"))
        basis = tuple(dict.fromkeys((*basis, "rz", "sx", "cx", name)))
        options["fixed_angles"] = {name: rng.choice((pi / 2, pi / 2, pi / 4, -pi / 2, pi))}
    if (edges or (width <= 6 and set(basis).isdisjoint(_THREE_QUBIT))) and rng.random() < 0.6:
        options["errors"] = rng.choices(_ERRORS, k=rng.choice((1, 3, 5, 7)))
    if timed:
        basis = tuple(dict.fromkeys((*basis, "x", "y")))
        grid = rng.choice((2, 8, 16))
        options["durations"] = [grid * rng.choice((1, 2, 3, 5, 10, 20, 45)) for _ in range(rng.choice((1, 3, 5)))]
        if rng.random() < 0.7:
            options.update(pulse_alignment=rng.choice((grid, grid // 2, 1)), acquire_alignment=grid)
    return replace(device, basis=basis, options=Data(options))


def directed_edges(device: Device) -> list[tuple[int, int]]:
    edges = list(device.edges or ())
    return edges if device.directed else list(dict.fromkeys(edges + [(second, first) for first, second in edges]))


def _calibrated(device: Device) -> str:
    instructions = device.options["instructions"]
    sites = {qubits for _, _, known in instructions for qubits, _, _ in known or () if qubits}
    is_whole = {site for site in sites if len(site) == 2} == set(directed_edges(device))
    is_whole &= {name for name, _, _ in instructions} & BASIC == set(device.basis)
    if not is_whole or any(max(site) >= device.num_qubits for site in sites):
        raise Declined("the calibration is that of the whole backend")
    timing = "".join(f", {key}={value!r}" for key, value in device.options.get("timing", {}).items() if key in _TIMING)
    return f"target = calibrated_target({device.num_qubits}, {instructions!r}{timing})"


def declare(device: Device, used: str, control_flow: Sequence[str], whole: bool = True) -> list[str]:
    """Statements that define those of `basis`, `edges`, `coupling_map` and `target` that the source `used` names."""
    lines = []
    has_target = is_target(device) and ("target" in used or "backend" in used)
    if has_target and "instructions" in device.options:
        return [*declare(replace(device, options=NO_DATA), used, control_flow, whole=False), _calibrated(device)]
    if whole and device.edges is not None and len({node for edge in device.edges for node in edge}) < device.num_qubits:
        raise Declined("a coupling map is given by its edges, so each qubit needs one")
    if device.basis and (has_target or "basis" in used):
        if not BASIC.issuperset(device.basis):
            raise Declined("the basis names a gate that Qiskit does not have")
        lines.append(f"basis = {[*device.basis, *control_flow]!r}")
    if device.edges is not None and (has_target or "edges" in used or "coupling_map" in used):
        lines.append(f"edges = {directed_edges(device)!r}")
        if "coupling_map" in used:
            lines.append("coupling_map = CouplingMap(edges)")
    if has_target and is_generic(device):
        shape = f"{device.num_qubits}, {list(device.basis)}, coupling_map=[*map(list, edges)]"
        backend = f"GenericBackendV2({shape}, control_flow=True, seed={device.options['generic']!r})"
        lines += [f"backend = {backend}", "target = backend.target"]
    elif has_target:
        options = {key: plain(device.options[key]) for key in _TARGET_OPTIONS if key in device.options}
        arguments = [str(device.num_qubits), "basis", *["edges"] * (device.edges is not None)]
        lines.append(f"target = make_target({', '.join(arguments + [f'{k}={v!r}' for k, v in options.items()])})")
    return lines
