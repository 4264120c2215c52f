"""The choices that make each program lopsided in its own way: a few features, a few gates, one palette."""

from __future__ import annotations

import functools
import random
from dataclasses import dataclass, field
from typing import NamedTuple

from qfuzz.generators.angles import Palette
from qfuzz.generators.names import Namer
from qfuzz.generators.objects import RECIPES
from qfuzz.program.features import Feature as F
from qfuzz.program.features import Profile
from qfuzz.program.form import Definition
from qfuzz.program.gates import GATES


@dataclass(frozen=True)
class Group:
    """Features that belong together. The profile must have the first of `certain`; each of `optional` is a toss."""

    weight: float
    certain: tuple[F, ...]
    optional: tuple[F, ...] = ()


_MEASURING = (F.MEASURE, F.MID_MEASURE, F.REWRITTEN_BITS)
_MODIFIERS = (F.CONTROL, F.OPEN_CONTROL, F.INVERSE, F.POWER)
GROUPS = (
    Group(5, (F.MEASURE,), (F.JOINT_MEASURE, F.INVERTED_MEASURE, F.BARRIER, F.SEVERAL_REGISTERS)),
    Group(5, (F.MID_MEASURE, *_MEASURING), (F.RESET, F.JOINT_MEASURE, F.INVERTED_MEASURE)),
    Group(2, (F.RESET,)),
    Group(11, (F.IF, *_MEASURING), (F.ELSE, F.NESTED_CONTROL, F.RESET, F.SEVERAL_REGISTERS, F.JOINT_MEASURE)),
    Group(3, (F.EXPRESSIONS, F.IF, *_MEASURING), (F.ELSE, F.SEVERAL_REGISTERS, F.JOINT_MEASURE)),
    Group(2.5, (F.ASSIGN, F.IF, *_MEASURING), (F.EXPRESSIONS, F.SEVERAL_REGISTERS)),
    Group(1.5, (F.VARIABLES, F.ASSIGN, F.IF, *_MEASURING), (F.EXPRESSIONS,)),
    Group(1.5, (F.SWITCH, *_MEASURING), (F.EXPRESSIONS, F.NESTED_CONTROL)),
    Group(2, (F.FOR,), (F.LOOP_VARIABLE, F.NESTED_CONTROL)),
    Group(1.5, (F.LOOP_VARIABLE, F.FOR), (F.SYMBOLS, F.NESTED_CONTROL, F.CUSTOM_GATES, F.GLOBAL_PHASE)),
    Group(1, (F.BREAK, F.FOR, F.IF, F.NESTED_CONTROL, *_MEASURING), (F.WHILE, F.LOOP_VARIABLE)),
    Group(1.5, (F.WHILE, *_MEASURING), (F.RESET, F.BREAK, F.NESTED_CONTROL, F.IF)),
    Group(1, (F.REPEAT_UNTIL, *_MEASURING), (F.RESET, F.EXPRESSIONS)),
    Group(15, (F.LIBRARY,)),
    Group(5, (F.MATRIX_GATES,)),
    Group(8, (F.SYMBOLS,), (F.GLOBAL_PHASE,)),
    Group(5, (F.CUSTOM_GATES,), (F.GLOBAL_PHASE,)),
    Group(3, (F.SUBCIRCUITS, F.CUSTOM_GATES), (F.BARRIER, F.RESET)),
    Group(2, (F.SUBCIRCUITS, F.CUSTOM_GATES, *_MEASURING), (F.IF, F.FOR)),
    Group(4.5, (F.ODD_NAMES, F.CUSTOM_GATES), (F.SYMBOLS, F.MEASURE, F.SEVERAL_REGISTERS)),
    Group(3, (F.ODD_NAMES, F.SYMBOLS), (F.MEASURE, F.SEVERAL_REGISTERS)),
    Group(5, (F.CONTROL, F.OPEN_CONTROL), (F.INVERSE, F.CUSTOM_GATES, F.GLOBAL_PHASE)),
    Group(1.5, (F.INVERSE,), (F.CUSTOM_GATES,)),
    Group(2, (F.INVERSE, F.LIBRARY)),
    Group(2, (F.POWER,), (*_MODIFIERS, F.CUSTOM_GATES)),
    Group(2, (F.CONTROL, F.INVERSE, F.POWER), (F.OPEN_CONTROL, F.CUSTOM_GATES, F.SYMBOLS, F.LIBRARY)),
    Group(2, (F.FRACTIONAL_POWER,), _MODIFIERS),
    Group(4, (F.GLOBAL_PHASE,)),
    Group(3, (F.BARRIER,)),
    Group(4.5, (F.DELAY,), (F.BARRIER, F.MEASURE)),
    Group(1.5, (F.BOX,)),
    Group(3, (F.MOMENTS,), (F.TAGS,)),
    Group(3, (F.TAGS,)),
    Group(2, (F.SEVERAL_REGISTERS,), (F.MEASURE,)),
    Group(1.5, (F.LOOSE_WIRES,), (F.SEVERAL_REGISTERS, F.MEASURE)),
    Group(1, (F.LOOSE_WIRES, F.IF, *_MEASURING), (F.SEVERAL_REGISTERS, F.NESTED_CONTROL, F.EXPRESSIONS)),
    Group(2, (F.IDLE_QUBITS,)),
)


@dataclass(frozen=True)
class Theme:
    """An alphabet starts with one gate of each list in `needed`, and is filled up from `gates`."""

    weight: float
    gates: str
    needed: tuple[str, ...] = ()
    min_qubits: int = 1
    min_size: int = 2


def _gates_on(*widths: int) -> str:
    return " ".join(name for name, spec in GATES.items() if spec.num_qubits in widths)


def _gates_from(*origins: str) -> str:
    return " ".join(name for name, spec in GATES.items() if spec.origin in origins and spec.num_qubits)


_COMMON = " x y z h s sdg t sx rx ry rz rz p u cx cx cz swap "
# A gate that is named twice is drawn twice as often.
_CLIFFORD_MIX = "x y z h h s s sdg sx sxdg id v vdg cx cx cy cz swap iswap dcx ecr zzmax"
_ANY = Theme(34, f"{_gates_on(1, 2, 3, 4, 5)} {_gates_on(1)} {_COMMON}", (_gates_on(2) + " cx cz" * 4,))
_ROTATIONS = " ".join(name for name, spec in GATES.items() if spec.params and spec.num_qubits) + " rx ry rz rz p" * 4
THEMES = (
    _ANY,
    Theme(14, _COMMON),
    Theme(8, _CLIFFORD_MIX, ("cx cx cz",)),
    Theme(7, "h h s sdg t tdg x z sx cx cx cz ccx", ("t tdg", "h cx")),
    Theme(6, "cx rz p x h rzz cz t", ("cx", "rz rz p"), min_qubits=2),
    Theme(6, _COMMON + "iswap cswap bridge dcx", ("swap", _gates_on(2) + " cx" * 20), min_qubits=3),
    Theme(6, _gates_on(2) + _COMMON, ("cx cx cz ecr", _gates_on(2)), min_qubits=4, min_size=6),
    Theme(6, _gates_on(1), (_gates_on(1),)),
    Theme(5, _gates_on(3, 4, 5) + _COMMON, (_gates_on(3, 4, 5),), min_qubits=3),
    Theme(4, "z s sdg t rz p u1 cz cp crz rzz cs ccz zzmax zpow czpow zzpow x h"),
    *(Theme(4, _gates_from(origin) + " h cx rz", (_gates_from(origin),)) for origin in ("qiskit", "tket", "cirq")),
)
_THEME_WEIGHTS = [theme.weight for theme in THEMES]
_QUBIT_COUNTS = (1,) * 6 + (2,) * 19 + (3,) * 16 + (4,) * 8 + (5, 5, 5, 6)


class Aim(NamedTuple):
    """The choices that are made for a subject's sake; see `aim.py`."""

    features: frozenset[F] = frozenset()
    objects: tuple[str, ...] = ()
    gates: tuple[str, ...] = ()
    width: int | None = None


NO_AIM = Aim()


@dataclass
class Swarm:
    """`branchings` is how many more times the program may measure or reset a qubit before its end."""

    rng: random.Random
    profile: Profile
    features: frozenset[F]
    num_qubits: int
    size: int
    alphabet: list[str]
    objects: list[str]
    palette: Palette
    namer: Namer
    variety: float  # the chance of an unusual spelling; where it is 0, a fault of one hides nothing else
    has_larger_objects: bool = False
    branchings: int = 5
    definitions: list[Definition] = field(default_factory=list)

    def style(self) -> int:
        return self.rng.randint(1, 7) if self.rng.random() < self.variety else 0


def max_width(profile: Profile, num_qubits: int) -> int:
    return num_qubits if F.WIDE_GATES in profile.features else min(num_qubits, 2)


@functools.lru_cache(maxsize=4096)
def _usable(gates: frozenset[str], names: str, width: int) -> tuple[str, ...]:
    return tuple(name for name in names.split() if name in gates and GATES[name].num_qubits <= width)


@functools.lru_cache(maxsize=64)
def _groups(features: frozenset[F]) -> tuple[list[Group], list[float]]:
    groups = [group for group in GROUPS if group.certain[0] in features]
    return groups, [group.weight for group in groups]


@functools.lru_cache(maxsize=64)
def _objects(profile: Profile) -> tuple[list[str], list[float]]:
    names = [
        name
        for name, recipe in RECIPES.items()
        if name in profile.gates and name != "unitary" and recipe.widths[0] <= max_width(profile, 8)
        if name != "initialize" or F.RESET in profile.features
    ]
    return names, [RECIPES[name].weight for name in names]


def draw_declarations(rng: random.Random, profile: Profile) -> frozenset[F]:
    """How the wires are declared costs a program nothing, so that goes with any other features."""
    return profile.features.intersection((F.LOOSE_WIRES, F.SEVERAL_REGISTERS) if rng.random() < 0.14 else ())


def group_features(rng: random.Random, group: Group) -> list[F]:
    return [*group.certain, *(feature for feature in group.optional if rng.random() < 0.35)]


def draw_features(rng: random.Random, profile: Profile) -> frozenset[F]:
    groups, weights = _groups(profile.features)
    if not groups or rng.random() < 0.37:
        return frozenset()
    features = list(draw_declarations(rng, profile))
    for group in rng.choices(groups, weights, k=rng.choice((1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 3, 6))):
        features += group_features(rng, group)
    return profile.features.intersection(features)


def _draw_objects(rng: random.Random, profile: Profile, features: frozenset[F]) -> list[str]:
    names, weights = _objects(profile)
    chosen = rng.choices(names, weights, k=rng.choice((1, 1, 2))) if names and F.LIBRARY in features else []
    return [*chosen, "unitary"] if F.MATRIX_GATES in features and "unitary" in profile.gates else chosen


def _draw_alphabet(rng: random.Random, profile: Profile, theme: Theme, width: int) -> list[str]:
    needed = (_usable(profile.gates, names, width) for names in theme.needed)
    alphabet = [rng.choice(names) for names in needed if names]
    pool = _usable(profile.gates, theme.gates, width) or _usable(profile.gates, _ANY.gates, width)
    return alphabet + rng.choices(pool, k=rng.randint(2, 5) - len(alphabet)) if pool else alphabet


def draw_swarm(
    rng: random.Random, profile: Profile, features: frozenset[F], num_qubits: int | None = None, aim: Aim = NO_AIM
) -> Swarm:
    theme = rng.choices(THEMES, _THEME_WEIGHTS)[0]
    objects = list(aim.objects) or _draw_objects(rng, profile, features)
    large = rng.random() < 0.06
    larger = bool(objects) and num_qubits is None and rng.random() < (0.25 if aim.objects else 0.03)
    if num_qubits is None:
        wanted = [rng.choice((larger and RECIPES[name].larger) or RECIPES[name].widths) for name in objects]
        wanted += [GATES[name].num_qubits for name in aim.gates]
        if F.CONTROL in features:
            wanted.append(rng.randint(2, 4))
        num_qubits = max(rng.randint(2, 8) if large else rng.choice(_QUBIT_COUNTS), theme.min_qubits, *wanted)
    size = rng.randint(13, 60) if large else theme.min_size + int(rng.random() ** 1.3 * 11)
    if objects:  # each is many gates to a compiler
        size = rng.randint(1, 3) if larger else 1 + size // 2
    alphabet = _draw_alphabet(rng, profile, theme, max_width(profile, num_qubits))
    if F.SYMBOLS in features or F.LOOP_VARIABLE in features:
        rotations = _usable(profile.gates, _ROTATIONS, max_width(profile, num_qubits))
        alphabet[3:] = rng.choices(rotations, k=2) if rotations else []
    if F.CUSTOM_GATES in features or F.CONTROL in features:  # these leave fewer qubits for the gate itself
        alphabet[4:] = _draw_alphabet(rng, profile, _ANY, 1)[:1]
    if aimed := [name for name in aim.gates if GATES[name].num_qubits <= max_width(profile, num_qubits)]:
        alphabet = aimed + alphabet[: rng.choice((0, 2, 5))]
    namer = Namer(rng, F.ODD_NAMES in features)
    variety = rng.choice((0, 0, 0.3, 0.5, 0.8) if aim == NO_AIM else (0, 0.5, 0.8, 1))
    return Swarm(rng, profile, features, num_qubits, size, alphabet, objects, Palette(rng), namer, variety, larger)
