"""Widths and data for the library objects: one entry for each."""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from qfuzz.generators.angles import Palette
from qfuzz.generators.matrices import draw_state, draw_unitary, pauli_letters, shuffled
from qfuzz.program.library import LIBRARY, MULTI_CONTROLLED, flat

_Fields = dict[str, Any]


@dataclass(frozen=True)
class Recipe:
    """`widths` ascend; a repeated one is likelier. `weight` is the object's chance against the others.

    `larger` are widths that only short programs have. Synthesis often treats the first few sizes as special cases.
    """

    widths: tuple[int, ...]
    data: Callable[[random.Random, int], _Fields] = lambda rng, width: {}
    weight: float = 1.0
    larger: tuple[int, ...] = ()


def control_values(rng: random.Random, count: int) -> list[int]:
    return [1] * count if rng.random() < 0.5 else [rng.getrandbits(1) for _ in range(count)]


def _angles(rng: random.Random, count: int) -> list[float]:
    palette = Palette(rng)
    return [palette.draw() for _ in range(count)]


def _table(rng: random.Random, inputs: int) -> _Fields:
    density = rng.choice((0.0, 0.2, 0.2, 0.5, 0.5, 0.5, 0.5, 0.8, 0.8, 1.0))
    return {"table": [int(rng.random() < density) for _ in range(1 << inputs)]}


def _basis_permutation(rng: random.Random, width: int) -> _Fields:
    images = list(range(1 << width))
    moved = rng.sample(images, min(len(images), rng.choice((2, 3, len(images)))))
    for source, image in zip(moved, moved[1:] + moved[:1], strict=True):
        images[source] = image
    return {"images": images if rng.random() < 0.6 else shuffled(rng, 1 << width)}


def _linear_function(rng: random.Random, width: int) -> _Fields:
    order = shuffled(rng, width) if rng.random() < 0.5 else range(width)
    rows = [[int(column == source) for column in range(width)] for source in order]
    for _ in range(rng.randint(0, width * (width - 1))):
        source, target = rng.sample(range(width), 2)
        rows[target] = [left ^ right for left, right in zip(rows[source], rows[target], strict=True)]
    return {"rows": rows}


def _clifford(rng: random.Random, width: int) -> _Fields:
    kinds = [(name, 1) for name in ("h", "h", "s", "sdg", "x", "y", "z")]
    kinds += [(name, 2) for name in ("cx", "cx", "cx", "cz", "swap") if width > 1]
    chosen = rng.choices(kinds, k=rng.randint(0, rng.choice((2, 6)) * width))
    return {"gates": [(name, rng.sample(range(width), size)) for name, size in chosen]}


def _commute(left: str, right: str) -> bool:
    return sum(a != b and "I" not in (a, b) for a, b in zip(left, right, strict=True)) % 2 == 0


def _commuting_terms(rng: random.Random, width: int) -> _Fields:
    strings: list[str] = []
    for _ in range(rng.choice((1, 2, 4, 7))):
        letters = pauli_letters(rng, width)
        if all(_commute(letters, other) for other in strings):
            strings.append(letters)
    coefficients = (1.0, 1.0, 1.0, -1.0, -1.0, 0.5, 2.0, 0.0, round(rng.uniform(-2, 2), 3))
    return {"terms": [(letters, rng.choice(coefficients)) for letters in strings]}


def _multiplexor(rng: random.Random, width: int) -> _Fields:
    count = 1 << (width - 1)
    distinct = [flat(draw_unitary(rng, 1)) for _ in range(rng.choice((2, count)))]
    return {"matrices": distinct if len(distinct) == count else rng.choices(distinct, k=count)}


def _mcmt(rng: random.Random, width: int) -> _Fields:
    gate = rng.choice(("x", "x", "y", "z", "h", "s", "sdg", "t", "tdg", "sx"))
    return {"gate": gate, "values": control_values(rng, rng.randint(1, width - 1))}


def _state(rng: random.Random, width: int) -> _Fields:
    return {"amplitudes": flat(draw_state(rng, width))}


def _letters(rng: random.Random, width: int) -> _Fields:
    return {"letters": pauli_letters(rng, width)}


def _controls(rng: random.Random, width: int) -> _Fields:
    return {"values": control_values(rng, width - 1)}


_SMALL = (1, 2, 2, 3, 3, 4)
_WIDE = (1, 2, 2, 3, 3, 3, 4, 4, 5, 6)

RECIPES: dict[str, Recipe] = {
    "unitary": Recipe((1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 4), lambda rng, width: {"matrix": flat(draw_unitary(rng, width))}),
    "diagonal": Recipe(_SMALL, lambda rng, width: {"phases": _angles(rng, 1 << width)}, larger=(5, 6)),
    "permutation": Recipe(_WIDE, lambda rng, width: {"pattern": shuffled(rng, width)}, 2, (7, 8)),
    "basis_permutation": Recipe(_SMALL, _basis_permutation),
    "linear_function": Recipe(_WIDE, _linear_function, larger=(7, 8)),
    "clifford": Recipe(_WIDE, _clifford, 1.5, (7, 8)),
    "pauli": Recipe(_SMALL, _letters),
    "pauli_rotation": Recipe(_WIDE, _letters, 2, (7, 8)),
    "pauli_evolution": Recipe(_SMALL, _commuting_terms, 3, (5, 6)),
    "nphasedx": Recipe(_SMALL),
    "state_preparation": Recipe(_SMALL, _state, 2.5, (5,)),
    "initialize": Recipe(_SMALL[:-1], _state),
    "uniform_superposition": Recipe(_SMALL, lambda rng, width: {"count": rng.randint(2, 1 << width)}, 0.5, (5, 6)),
    "multiplexor": Recipe(_SMALL, _multiplexor, 1.5, (5,)),
    "multiplexed_rotation": Recipe(
        _SMALL, lambda rng, width: {"axis": rng.choice("xyz"), "angles": _angles(rng, 1 << (width - 1))}, larger=(5, 6)
    ),
    "mcmt": Recipe(_WIDE[1:], _mcmt, larger=(7, 8)),
    "qft": Recipe(_WIDE[:-1], larger=(6, 7)),
    "phase_gradient": Recipe(_SMALL, weight=0.5),
    "modular_adder": Recipe((2, 4, 4, 6), weight=0.7, larger=(6, 8, 8)),
    "half_adder": Recipe((3, 5, 5, 7), weight=0.7, larger=(7, 9, 9)),
    "multiplier": Recipe((4, 4, 8), weight=0.7),
    "comparator": Recipe(
        (2, 3, 3, 4, 5),
        lambda rng, width: {"value": rng.randint(0, 1 << (width - 1)), "geq": rng.random() < 0.5},
        0.7,
        (6, 7),
    ),
    "bit_oracle": Recipe(_SMALL[1:], lambda rng, width: _table(rng, width - 1)),
    "phase_oracle": Recipe(_SMALL, _table),
    **{name: Recipe(_WIDE[1:], _controls, 0.6, (7, 8)) for name in MULTI_CONTROLLED},
    "mcx": Recipe(_WIDE[1:], _controls, 3, (6, 7, 8, 9)),
}

# Objects that are defined only where some operands are zero, and those that are defined only up to a phase.
PARTIAL = frozenset(name for name, recipe in RECIPES.items() if LIBRARY[name].zeroed(recipe.widths[0]))
PHASELESS = frozenset(name for name, spec in LIBRARY.items() if not spec.has_phase)
