"""What the rows of Qiskit's tables share."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeAlias

from qfuzz.targets.compiler import Declined
from qfuzz.targets.contract import EXACT, NO_MEANING, Allowance, Contract
from qfuzz.targets.qiskit.allowances import WEYL_FIDELITY
from qfuzz.targets.qiskit.hardware import is_target
from qfuzz.targets.qiskit.state import REWRITES, Fact
from qfuzz.targets.steps.entry import Entry, Use
from qfuzz.targets.steps.options import Option

# Stand-ins in a step's source for the circuit that it gets, for a tracing argument, and for the layouts reported so
# far. No `repr` holds them.
INPUT, CALLBACK, LAYOUTS = "\x01", "\x02", "\x03"
SEED = Option(lambda rng, use: rng.randrange(1, 100), chance=0.9, keyword=False, default=0)
# A process whose first gridsynth call is a coarse one misses every later, finer budget on large angles. No case can
# show that by itself, and other passes would take the blame, so a fine call goes first.
PRECISE_GRIDSYNTH = "gridsynth_rz(0.3, 1e-12) is not None"
RELATIVES = ("narrower", "wider", "mirrored", "lookalike")
Writer: TypeAlias = Callable[[Use], str]
# The source of a pass is the members that it adds to a pass manager; that of any other step sets `compiled` from
# `INPUT`. A step that `moves` qubits may report a layout.
row = partial(Entry, breaks=REWRITES, max_size=20_000)


def on_device(bare: str | None = None, loose: str | None = None, targeted: str | None = None) -> Writer:
    """A pass's constructor, with the leading arguments for no device, a basis or coupling map, and a Target."""

    def write(use: Use) -> str:
        device, leading = use.device, bare
        if targeted is not None and is_target(device):
            leading = targeted
        elif loose is not None and device and (device.edges if "coupling_map" in loose else device.basis):
            leading = loose
        if leading is None:
            raise Declined(f"{use.entry.name} needs more of a device")
        seed = f"seed={use['seed']!r}" if use.entry.options.get("seed") is SEED else ""
        return f"{use.entry.name}({use.arguments(leading, seed)})"

    return write


def reusable(entry: Entry) -> Entry:
    """Now and then, the pass's manager has run a relative of the circuit before."""
    reused = Option(RELATIVES, chance=0.06, keyword=False, for_lead_ins=False)
    return replace(entry, options={**entry.options, "reused": reused})


def budget(lowest: int, highest: int = 0) -> Option:
    """An allowed error, from 10 ** lowest to 10 ** highest."""
    values = [float(f"{digit}e{power}") for power in range(lowest, highest) for digit in (1, 3)]
    return Option([*values, 10.0**highest], chance=0.85)


def within(error: float, allowance: Allowance) -> Contract:
    """A coarser approximation than the allowance is held to its budget gate by gate, and not as a whole."""
    return EXACT.allowing(allowance) if error <= allowance.per_gate else NO_MEANING


def by_definitions(use: Use) -> Contract:
    """Of a step that takes gates apart. That is exact, except where a definition is synthesised from a matrix."""
    return EXACT if use.state.has(Fact.NO_MATRICES) else EXACT.allowing(WEYL_FIDELITY)


def if_first(problems: str) -> Writer:
    """A postcondition that compares with `circuit`, and so holds only for a step that gets it."""
    return lambda use: problems if use.is_first else ""


FINAL_MEASUREMENTS_GONE = if_first("final_measurement_problems(compiled, circuit)")
