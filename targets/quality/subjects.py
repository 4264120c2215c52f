"""Draws settings and writes recipes for one compiler's table of comparisons and of ways to grow a program.

A case's steps are the compilation under test, and then one step that says what it is held against.
"""

from __future__ import annotations

import random
import re
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from qfuzz.program.features import Feature, features_of, gate_names
from qfuzz.program.form import Data, Gate, Program, per_program
from qfuzz.program.gates import GATES
from qfuzz.program.inverses import inverse_of
from qfuzz.targets.compiler import Compiler, Declined, Recipe, Subject
from qfuzz.targets.contract import EXACT
from qfuzz.targets.quality.claims import PREFIX, TIMING_PREFIX, NearTheBest, Scales
from qfuzz.targets.quality.routing import draw_fitting_device, swapless_placement
from qfuzz.targets.settings import Device, Settings, Step

DeviceMaker: TypeAlias = Callable[[random.Random, Device], Device]
# Beside a compiler's own 100.
SHARES = {"level": 0.2, "option": 0.5, "padding": 0.2, "routing": 0.2, "noisy-gates": 0.5, "noisy-layout": 0.1}
AXIS_SHARES = {"gates": 0.25, "symbols": 1.0, "qubits": 0.25, "controls": 0.2, "nesting": 0.2}
LONGEST, LONGEST_GROWN = 120, 24  # gates
VARIED = 6  # kinds of gate
LARGEST = {"gates": 32, "symbols": 32, "qubits": 32, "controls": 18, "nesting": 18}
_PLAIN = {Feature.IDLE_QUBITS, Feature.SEVERAL_REGISTERS}
_GROWTH = """\
unit = circuit


def grown(size):
{grow}
    return circuit


def compiling(circuit):
{work}


timing = time_doubling(grown, compiling, largest={largest})
compiled = circuit
"""


def step(name: str, **options: Any) -> Step:
    return Step(name, Data(options))


def _undone(gates: Sequence[Gate]) -> list[Gate]:
    inverses = [inverse for gate in reversed(gates) if (inverse := inverse_of(gate))]
    if len(inverses) < len(gates):
        raise Declined("a gate has no single gate as its inverse")
    return inverses


PADDINGS: dict[str, Callable[[list[Gate]], list[Gate]]] = {
    "each gate is undone and done again": lambda gates: [
        padded for gate in gates for padded in (gate, *_undone([gate]), gate)
    ],
    "the circuit is undone and done again": lambda gates: [*gates, *_undone(gates), *gates],
}


@dataclass(frozen=True)
class Comparison:
    """The `tested` steps should do about as well as the `rival` ones, which `words` name.

    `kind` is a key of `SHARES`. With "padding", `words` is a key of `PADDINGS`, and the tested steps get the padded
    program. With "routing", the device is one on which the program needs no swap. With "noisy-…", the cost is the
    estimated error, and otherwise the number of two-qubit gates. `device` completes the one that is drawn, and
    the rival has `rival_basis` in the place of its basis.
    """

    kind: str
    words: str
    tested: tuple[Step, ...]
    rival: tuple[Step, ...]
    device: DeviceMaker | None = None
    rival_basis: tuple[str, ...] = ()


def against(kind: str, tested: Sequence[Step], device: DeviceMaker | None = None, **options: Any) -> Comparison:
    """The rival differs in these options of the last step. One that is None is left out."""
    *before, last = tested
    changed = {key: value for key, value in {**last.options, **options}.items() if value is not None}
    words = ", ".join(f"with {key}={value}" if value else f"without {key}" for key, value in options.items())
    return Comparison(kind, words, tuple(tested), (*before, step(last.name, **changed)), device)


def padded(*tested: Step, device: DeviceMaker | None = None) -> list[Comparison]:
    return [Comparison("padding", words, tested, tested, device) for words in PADDINGS]


def routed(*tested: Step, device: DeviceMaker | None = None) -> Comparison:
    return Comparison("routing", "a placement that needs no swap", tested, (), device)


@per_program
def _gates_of(program: Program) -> list[Gate]:
    """Empty unless it is nothing but plain gates on one or two qubits, whose cost every SDK counts alike."""
    is_plain = len(program.body) <= LONGEST and features_of(program) <= _PLAIN
    return [op for op in program.body if isinstance(op, Gate)] if is_plain else []


class Quality:
    """An `Extra`. A subclass holds one compiler's rows.

    `axes` has, for keys of `AXIS_SHARES`, statements that set `circuit` to the circuit `unit` grown to `size`.
    """

    comparisons: Sequence[Comparison] = ()
    entanglers = ""  # an expression for the number of two-qubit gates in `compiled`
    error = ""  # and one for its estimated error on the device
    axes: Mapping[str, str] = {}
    presets: Sequence[str] = ()  # the subjects that are timed most, if not all of that category
    openers: Sequence[str] = ()  # the subjects that take controlled and nested gates, if the presets do not

    def __init__(self, compiler: Compiler) -> None:
        self.compiler = compiler
        self._rows = {PREFIX + kind: [row for row in self.comparisons if row.kind == kind] for kind in SHARES}
        self._axes = {TIMING_PREFIX + axis: axis for axis in self.axes}
        subjects = compiler.subjects.values()
        presets, self._passes = ([one.name for one in subjects if one.category == kind] for kind in ("preset", "pass"))
        self._presets = self.presets or presets

    def list_subjects(self) -> Iterator[Subject]:
        yield from (Subject(name, "quality", SHARES[rows[0].kind]) for name, rows in self._rows.items() if rows)
        yield from (Subject(name, "quality", AXIS_SHARES[axis]) for name, axis in self._axes.items())

    def draw(self, subject: str, program: Program, rng: random.Random) -> Settings:
        if subject in self._axes:
            _require_growable(program, axis := self._axes[subject])
            kinds = sum(axis != "symbols" or bool(GATES[name].params) for name in gate_names(program))
            if axis != "controls" and rng.random() > (kinds / VARIED) ** 3:
                raise Declined("timing is dear, so it is mostly spent on many kinds of gate at once")
            group = self._presets if rng.random() < 0.6 else self._passes
            group = self.openers or self._presets if axis in ("controls", "nesting") else group
            drawn = self.compiler.draw(rng.choice(group), program, rng)
            return replace(drawn, steps=(*drawn.steps[-1:], Step(subject)))
        row = rng.choice(self._rows[subject])
        _require_comparable(program, row)
        device = draw_fitting_device(rng, program) if row.kind == "routing" else None
        device = row.device(rng, device or Device(program.num_qubits)) if row.device else device
        return Settings((*row.tested, step(subject, rival=self._label(row))), device)

    def recipe(self, program: Program, settings: Settings) -> Recipe:
        *steps, last = settings.steps
        tested = replace(settings, steps=tuple(steps))
        if last.name in self._axes:
            return self._growth(program, tested, self._axes[last.name])
        for row in self._rows[last.name]:
            if (row.tested, self._label(row)) == (tested.steps, last.options.get("rival")):
                return self._comparison(program, tested, row)
        raise Declined("these steps are not among those that are compared")

    @staticmethod
    def _label(row: Comparison) -> str:
        """In the plain words that a stored case may hold."""
        is_named = row.rival and row.rival != row.tested
        return " ".join(re.findall(r"\w+", Settings(row.rival).describe() if is_named else row.words))

    def _comparison(self, program: Program, tested: Settings, row: Comparison) -> Recipe:
        _require_comparable(program, row)
        if row.device and not (tested.device and tested.device.basis):
            raise Declined("costs are compared in one basis")
        cost, unit, slack = self.entanglers, "two-qubit gates", 2.0
        if row.kind.startswith("noisy"):
            cost, unit, slack = self.error, "estimated error", 0.01
        given, opening, closing, symptom = program, "", "", f"far more {unit} than {row.words}"
        if row.kind == "padding":
            given = replace(program, body=tuple(PADDINGS[row.words](_gates_of(program))))
            opening = f"unpadded = circuit\n\n# The same circuit, but {row.words}.\n{self.compiler.render(given)}"
            closing, symptom = "circuit = unpadded", f"far more {unit} when {row.words}"
        elif row.kind == "routing":
            if not (tested.device and (nodes := swapless_placement(program, tested.device))):
                raise Declined("the program may need a swap on this device")
            closing = f"# With its qubits on the nodes {nodes}, the circuit needs no swap."
        own = self.compiler.recipe(given, tested)
        rival = Recipe("compiled = circuit", EXACT)
        if row.rival:
            device = tested.device and replace(tested.device, basis=row.rival_basis or tested.device.basis)
            rival = self.compiler.recipe(program, Settings(row.rival, device))
        parts = [opening, own.source, f"actual = {cost}", closing, rival.source, f"achievable = {cost}"]
        claim = NearTheBest(rival.contract, row.tested[-1].name, symptom, unit, slack)
        return replace(rival, source="\n".join(part.strip() for part in parts if part) + "\n", claim=claim)

    def _growth(self, program: Program, tested: Settings, axis: str) -> Recipe:
        _require_growable(program, axis)
        if len(tested.steps) != 1:
            raise Declined("one step is timed, so that it takes the blame")
        if axis in ("qubits", "controls") and tested.device and (tested.device.edges or tested.device.options):
            raise Declined("the device does not grow with the program")
        own = self.compiler.recipe(program, tested)
        grow, work = (textwrap.indent(source.strip(), "    ") for source in (self.axes[axis], own.source))
        symptom = f"time explodes with the {'depth' if axis == 'nesting' else 'number'} of {axis}"
        claim = Scales(EXACT, tested.steps[0].name, symptom)
        return Recipe(_GROWTH.format(grow=grow, work=work, largest=LARGEST[axis]), EXACT, guard=own.guard, claim=claim)


def _require_comparable(program: Program, row: Comparison) -> None:
    gates = _gates_of(program)
    entanglers = {gate.name for gate in gates if len(gate.qubits) == 2}
    if not (len(gates) > 1 and program.num_qubits == 1 if row.kind == "noisy-gates" else entanglers):
        raise Declined("costs are compared on plain gates")
    if row.kind == "routing" and not entanglers <= {"cx", "cz"}:
        raise Declined("only these gates cost the same before and after translation")


def _require_growable(program: Program, axis: str) -> None:
    if not 0 < len(_gates_of(program)) <= (3 if axis == "controls" else LONGEST_GROWN) or program.num_qubits > 4:
        raise Declined("only a few plain gates are grown")
    if axis == "symbols" and not any(GATES[name].params for name in gate_names(program)):
        raise Declined("the program has no angle")
