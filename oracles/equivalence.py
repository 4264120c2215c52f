"""How far a compiler's output is from its input, by the reference semantics.

Unitary programs differ by the spectral norm of their difference, after aligning the global phase. Dynamic programs
differ by the distance between the unnormalised states that they leave with each classical record, summed over records.
Both are linear in a wrong angle, and about 1 for a wrong gate.
"""

from __future__ import annotations

import contextlib
import importlib
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from qfuzz.oracles import dense
from qfuzz.oracles.inputs import product_state, random_inputs
from qfuzz.oracles.limits import CAMPAIGN, EQUAL, ROUNDING, THOROUGH, Budget, Undecided, Undefined
from qfuzz.oracles.pair import Comparison, Goal, Output, Pair, Place
from qfuzz.oracles.wide import factored
from qfuzz.program.form import Program
from qfuzz.targets.contract import UP_TO_PHASE, Contract

__all__ = [
    "METHODS",
    "WIDE_ABOVE",
    "Comparison",
    "Method",
    "Output",
    "Witness",
    "compare",
    "find_place",
    "find_wide_witness",
    "find_witness",
]

WIDE_ABOVE = 14  # wires in use
TELLING = 0.05  # a witness that shows this distance is good enough
MOST_SUPERPOSED = 8  # qubits of a witness for a dynamic program, each of which may double a script's branches


@dataclass(frozen=True)
class Witness:
    """An input on which the two sides can be told apart: a product state by its letters, or else its amplitudes.

    Both have the first qubit first (most significant), and cover the `qubits` of the source that are in use. A wide
    program has letters only. With an `observable`, the sides differ in its expectation. It has a Pauli letter
    for each of those qubits, then for each further wire in use, then I or Z for each bit of the result.
    """

    qubits: tuple[int, ...]
    label: str | None
    amplitudes: tuple[complex, ...]
    distance: float
    observable: str | None = None


@dataclass(frozen=True)
class Method:
    """`run` raises `Undecided` where the pair is beyond the method, or beyond its budget of time or memory."""

    name: str
    run: Callable[[Pair, Goal], Comparison]
    applies: Callable[[Pair], bool] = lambda pair: True
    sees_phase: bool = False


def _same_operations(pair: Pair, goal: Goal) -> Comparison:
    if pair.source.partial or pair.source != pair.output:
        raise Undecided
    return Comparison(0.0, 0.0 if pair.has_phase else None, bound=0.0, label="0" * pair.wires)


def _stabilisers(pair: Pair, goal: Goal) -> Comparison:
    from qfuzz.oracles.wide import clifford  # loads Stim

    return clifford.difference(pair.sides, pair.budget)


def _compiled(module: str, function: str = "difference") -> Callable[[Pair, Goal], Comparison]:
    """A method that is imported on first use, so that narrow programs never load or compile its kernels."""

    def run(pair: Pair, goal: Goal) -> Comparison:
        method = getattr(importlib.import_module(f"qfuzz.oracles.wide.{module}"), function)
        found: Comparison = method(pair.sides, pair.budget, goal)
        return found if pair.has_phase else found._replace(phase=None)

    return run


def _product_states(pair: Pair, goal: Goal) -> Comparison:
    return factored.difference(pair.sides, pair.budget)


_LIGHT_CONE = _compiled("cones", "with_witness")
_WHOLE_STATES = _compiled("chains", "with_witness")


def _is_wide(pair: Pair) -> bool:
    return pair.wires > WIDE_ABOVE


def _is_last_resort(pair: Pair) -> bool:
    return pair.budget.insists and not _is_wide(pair)


# Tried in this order, until one proves its answer. The cheaper come first, and a mere sample last.
METHODS = (
    Method(
        "same operations", _same_operations, lambda pair: _is_wide(pair) or not pair.budget.insists, sees_phase=True
    ),
    Method("stabilisers", _stabilisers, _is_wide),
    Method("peeling", _compiled("peeling"), _is_wide, sees_phase=True),
    Method("state vector", dense.difference, sees_phase=True),
    Method("same operations", _same_operations, _is_last_resort, sees_phase=True),
    Method("stabilisers", _stabilisers, _is_last_resort),
    Method("peeling", _compiled("peeling"), _is_last_resort, sees_phase=True),
    Method("matrix product states", _compiled("chains"), _is_wide, sees_phase=True),
    Method("Pauli rotations", _compiled("frames"), _is_wide),
    Method("light cones", _compiled("cones"), _is_wide),
    Method("matrix product states", _WHOLE_STATES, _is_wide),
    Method("product states", _product_states, _is_wide),
)


def compare(
    source: Program,
    output: Output | Program,
    contract: Contract = UP_TO_PHASE,
    budget: Budget = CAMPAIGN,
    enough: float = math.inf,
    tolerance: float = EQUAL,
) -> Comparison:
    """Tries to prove on which side of `tolerance` the distance lies, and says whether it did.

    A distance above rounding is refined towards the worst input, unless it is already above `enough`. Symbols take
    their first binding. Raises `Undecided` where no method gives any answer.
    """
    return _decide(Pair(source, output, contract, budget), Goal(tolerance, max(enough, tolerance)))


def _decide(pair: Pair, goal: Goal) -> Comparison:
    needs_phase = pair.contract.phase and pair.has_phase
    best: Comparison | None = None
    refuted: Comparison | None = None
    reasons: list[str] = []
    for method in METHODS:
        if not method.applies(pair) or (best and best.bound <= goal.tolerance and not method.sees_phase):
            continue
        try:
            found = method.run(pair, goal)
        except Undefined:
            raise
        except Undecided as reason:
            reasons += reason.args
            continue
        except MemoryError:
            reasons.append(f"there is too little memory for the {method.name}")
            continue
        if found.exceeds(goal.tolerance):
            if refuted is None or found.exceeds(refuted.distance - refuted.slack):
                refuted = found._replace(method=method.name, proved=True)
            if not found.may_be_more or found.exceeds(goal.sought):
                return refuted
        elif refuted is None and found.bound <= goal.tolerance and (method.sees_phase or not needs_phase):
            return found._replace(method=method.name, proved=True)
        if best is None or found.bound < best.bound or (best.misses_phase and method.sees_phase):
            best = found._replace(method=method.name, misses_phase=needs_phase and not method.sees_phase)
    if refuted is not None:
        return refuted
    if best is None:
        raise Undecided(", and ".join(dict.fromkeys(reasons)))
    return best._replace(doubt=_doubt(best, goal.tolerance))


def _doubt(found: Comparison, tolerance: float) -> str:
    if found.bound <= tolerance:
        return "they agree up to global phase, which cannot be compared at this width"
    if found.distance + found.slack > tolerance:
        return f"rounding, or loops that were cut short, may explain or hide {found.slack:.3g}"
    reach = f", which bounds the distance only by {found.bound:.3g}" if found.bound < 1 else ""
    return f"no difference shows on a sample of inputs{reach}"


def find_witness(
    source: Program,
    output: Output | Program,
    contract: Contract = UP_TO_PHASE,
    budget: Budget = CAMPAIGN,
    tolerance: float = EQUAL,
) -> Witness:
    """Raises `Undecided`."""
    pair = Pair(source, output, replace(contract, phase=False), budget)
    found = _decide(pair, Goal(tolerance, tolerance))
    if found.method != "state vector" and (found.label is not None or _is_wide(pair)):
        searches = (_LIGHT_CONE, _WHOLE_STATES, _product_states, dense.difference)
        goal = Goal(tolerance, max(tolerance, min(TELLING, found.distance / 3)))
        found = found if found.label is not None else _first_difference(searches, pair, goal)
        if found.label is not None:
            return _product_witness(pair, _with_fewer_branches(pair, found, goal.sought))
    try:
        return _dense_witness(pair, tolerance)
    except MemoryError:
        raise Undecided("there is too little memory to search for one") from None


def _with_fewer_branches(pair: Pair, found: Comparison, sought: float) -> Comparison:
    """A basis state in place of a witness with many superposed qubits, where one shows the difference too."""
    if pair.is_unitary or sum(letter not in "01" for letter in found.label or "") <= MOST_SUPERPOSED:
        return found
    with contextlib.suppress(Undecided, MemoryError):
        simulation = dense.Simulation(pair)
        for flipped in (None, *(wire for wire in range(pair.width) if not pair.zeroed >> wire & 1)):
            label = "".join("01"[wire == flipped] for wire in range(pair.width))
            if (plain := simulation.on(product_state(label))).exceeds(sought):
                return plain._replace(label=label)
    return found


def _dense_witness(pair: Pair, tolerance: float) -> Witness:
    simulation = dense.Simulation(pair)
    found, label = simulation.simple_witness()
    distance, state, is_simple = found.distance, product_state(label), True
    generic = random_inputs(pair.width, pair.zeroed)[:1]
    candidates = [generic / np.linalg.norm(generic)]
    if distance < 2 / 3 and (pair.is_unitary or pair.wires > dense.SMALL):
        candidates += simulation.inputs_near(simulation.worst_input(tolerance)[2])
    for candidate in candidates:
        if (reached := simulation.on(candidate).distance) > 3 * distance + ROUNDING:
            distance, state, is_simple = reached, candidate, False
    amplitudes = state.reshape([2] * pair.width).transpose().ravel()
    return Witness(pair.qubits, label if is_simple else None, tuple(amplitudes.tolist()), distance)


def find_wide_witness(source: Program, output: Output | Program, contract: Contract = UP_TO_PHASE) -> Witness:
    """By the methods that a reproducer can repeat on a wide program, whatever the width. Raises `Undecided`."""
    pair = Pair(source, output, contract, CAMPAIGN)
    searches = _stabilisers, _product_states, _LIGHT_CONE
    return _product_witness(pair, _first_difference(searches, pair, Goal(EQUAL, TELLING)))


def _first_difference(searches: Iterable[Callable[[Pair, Goal], Comparison]], pair: Pair, goal: Goal) -> Comparison:
    """The first that is as large as is sought, or else the largest."""
    differences = []
    for search in searches:
        with contextlib.suppress(Undecided, MemoryError):
            if (found := search(pair, goal)).exceeds(goal.sought):
                return found
            differences += [found] * found.exceeds(goal.tolerance)
    if not differences:
        raise Undecided("no input was found on which a light cone or a small state shows it")
    return max(differences, key=lambda found: found.distance)


def find_place(
    source: Program, output: Output | Program, contract: Contract = UP_TO_PHASE, tolerance: float = EQUAL
) -> Place | None:
    """Where wide programs part ways, with the source's own numbers for its qubits."""
    with contextlib.suppress(Undecided):
        if _is_wide(pair := Pair(source, output, contract, THOROUGH)):
            from qfuzz.oracles.wide import peeling

            place = peeling.locate(pair.sides, CAMPAIGN, Goal(tolerance))
            if place and (qubits := tuple(pair.qubits[wire] for wire in place.qubits if wire < pair.width)):
                return place._replace(qubits=qubits)
    return None


def _product_witness(pair: Pair, found: Comparison) -> Witness:
    if found.label is None:
        raise Undecided("the programs are too large to search for one")
    return Witness(pair.qubits, found.label[: pair.width], (), found.distance, found.observable)
