"""Which failures are one bug: crashes by message and frame, wrong results by pass and reduced shape."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Mapping

from qfuzz.oracles.conformance import UNREADABLE_TEXT
from qfuzz.oracles.verdict import WRONG_MEANING, Judgement, Kind
from qfuzz.program.features import CONTROL_FLOW, Feature, features_of, gate_names, is_plain_name
from qfuzz.program.form import Block, Call, Gate, If, Measure, Program, Reset, per_program
from qfuzz.program.gates import GATES
from qfuzz.program.library import LIBRARY, MULTI_CONTROLLED
from qfuzz.program.qasm.spelling import seed_and_habits
from qfuzz.program.walk import has_open_values, walk_deep
from qfuzz.targets.compiler import Compiler
from qfuzz.targets.settings import Case, Settings

WRONG_RESULTS = WRONG_MEANING | {Kind.INVALID_OUTPUT, Kind.DISTRIBUTION}
_CONDITIONAL_NON_GATE = "a measurement or reset under a condition"
# What a reduced program still holds, it needs. Its shape is the first of these traits that it has: one trait, since
# the same bug often has several minimal forms that differ in their commoner parts.
_FEATURE_TRAITS: dict[str, frozenset[str]] = {
    "odd names": frozenset({Feature.ODD_NAMES}),
    "loose wires": frozenset({Feature.LOOSE_WIRES}),
    "fractional power": frozenset({Feature.FRACTIONAL_POWER}),
    "open control": frozenset({Feature.OPEN_CONTROL}),
    "tags": frozenset({Feature.TAGS}),
    "symbols": frozenset({Feature.SYMBOLS}),
    "delay": frozenset({Feature.DELAY}),
    "conditional non-gate": frozenset({_CONDITIONAL_NON_GATE}),
    "classical logic": frozenset({Feature.ASSIGN, Feature.VARIABLES}),
    "control flow": CONTROL_FLOW,
    "subcircuit": frozenset({Feature.CUSTOM_GATES, Feature.SUBCIRCUITS, Feature.BOX}),
    "modifier": frozenset({Feature.CONTROL, Feature.INVERSE, Feature.POWER}),
    "measurement": frozenset({Feature.MEASURE}),
    "reset": frozenset({Feature.RESET}),
    "matrix gate": frozenset({Feature.MATRIX_GATES}),
    "barrier": frozenset({Feature.BARRIER}),
    "global phase": frozenset({Feature.GLOBAL_PHASE}),
    "several registers": frozenset({Feature.SEVERAL_REGISTERS}),
}
_GATE_TRAITS: dict[str, set[str]] = {
    "controlled rotation": {"crx", "cry", "crz", "cp", "cu1", "cu3", "cu", "cs", "csdg", "csx", "csxdg", "cv", "cvdg"},
    "pair rotation": {"rxx", "ryy", "rzz", "rzx", "zzmax", "xxpow", "yypow", "zzpow", "tk2"},
    "swap": {"swap"},
    "entangling gate": {"cx", "cy", "cz", "ch", "ecr", "dcx"},
    "general rotation": {"u", "u2", "u3", "r", "tk1", "phased_xpow", "phased_xz", "gpi", "gpi2", "hpow", "id"},
    "Y rotation": {"y", "ry", "ypow"},
    "Z rotation": {"z", "s", "sdg", "t", "tdg", "rz", "p", "u1", "zpow"},
    "Hadamard": {"h"},
    "X rotation": {"x", "sx", "sxdg", "v", "vdg", "rx", "xpow"},
}
COMMON_GATES = {"gphase", "unitary"}.union(*_GATE_TRAITS.values())
_WORDS_OF_A_TELLING_MESSAGE = 4


def gate_family(name: str) -> str:
    return next((trait for trait, members in _GATE_TRAITS.items() if name in members), name)


@per_program
def traits_of(program: Program) -> tuple[str, ...]:
    """The rarest first."""
    names, features = gate_names(program), set[str](features_of(program))
    branches = (op.body + op.orelse for op in walk_deep(program.body) if isinstance(op, If))
    if any(isinstance(op, Measure | Reset) for branch in branches for op in walk_deep(branch)):
        features.add(_CONDITIONAL_NON_GATE)
    rare = sorted(names - COMMON_GATES)
    return (
        *["open control"] * any(map(has_open_values, walk_deep(program.body))),
        *dict.fromkeys(
            "multi-controlled gate" if name in MULTI_CONTROLLED else name for name in rare if name in LIBRARY
        ),
        *(trait for trait, members in _FEATURE_TRAITS.items() if features & members),
        *dict.fromkeys(
            "wide gate" if GATES[name].num_qubits > 2 else "exchange gate" for name in rare if name in GATES
        ),
        *(trait for trait, members in _GATE_TRAITS.items() if names & members),
    )


def _are_lookalikes(body: Block) -> bool:
    """Two gates of one name, which a table that goes by name would take for the same."""
    match body:
        case (Gate() as first, Gate() as second) if first.name == second.name:
            return (first.params, first.data) != (second.params, second.data)
    return False


def _shape_of_settings(settings: Settings, telling: Mapping[str, str]) -> str | None:
    """Where a fault needs a telling setting, or an importer a certain spelling, the gates say nothing."""
    steps = settings.steps
    names = [*(step.name for step in steps[:-1]), *(name for step in steps for name, on in step.options.items() if on)]
    shapes = [shape for name, shape in telling.items() if name in names]
    habits = seed_and_habits(steps[0].options.get("spelling"))[1] if steps else ()
    shapes += [f"{habits[-1].removeprefix('parameter ')} in the text"] if 0 < len(habits) <= 3 else []
    return next(iter(shapes), None)


def _sort_of_name(program: Program) -> str:
    gates = [op.definition.name for op in walk_deep(program.body) if isinstance(op, Call)]
    others = [register.name for register in program.qregs + program.cregs]
    others += program.bindings[0] if program.bindings else ()
    if not all(is_plain_name(name) or re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII) for name in gates + others):
        return "illegal name"
    return "reserved name" if all(map(is_plain_name, gates)) else "reserved gate name"


def shape_of(case: Case, compiler: Compiler, kind: Kind | None = None) -> str:
    if shape := _shape_of_settings(case.settings, compiler.telling_settings):
        return shape
    if kind is Kind.ROUNDTRIP and _are_lookalikes(case.program.body):
        return "two gates of one name"
    shape = next(iter(traits_of(case.program)), "empty circuit")
    if shape == "odd names" and kind is Kind.INVALID_OUTPUT:
        return _sort_of_name(case.program)
    # A lost phase shows on nearly any gate, so which common one is left says nothing.
    return "common gates" if kind is Kind.GLOBAL_PHASE and shape in _GATE_TRAITS else shape


def needs_shape(failure: Judgement) -> bool:
    if failure.kind is Kind.DISTRIBUTION:
        return True
    return failure.kind in WRONG_MEANING and failure.kind is not Kind.PRECISION and not failure.symptom


def names_its_cause(failure: Judgement) -> bool:
    """Whether the error alone tells the bug, whichever pass met it."""
    is_error = failure.kind in (Kind.CRASH, Kind.UNEXPECTED_REFUSAL)
    return is_error and (bool(failure.site) or len(failure.symptom.split()) >= _WORDS_OF_A_TELLING_MESSAGE)


def needs_trigger(failure: Judgement) -> bool:
    """Whether only a trigger can tell it from another bug. All hangs of a pass count as one, as each try is dear.

    So do its missed optimisations with one symptom, which nearly any gate can show.
    """
    return not names_its_cause(failure) and failure.kind not in (Kind.HANG, Kind.QUALITY)


def finding_id(compiler: str, failure: Judgement, component: str, shape: str) -> str:
    """The same in every campaign, and for every version of the compiler."""
    if failure.symptom.startswith(UNREADABLE_TEXT) and shape.endswith(" name"):  # a reader has many ways to say so
        return short_hash(compiler, str(failure.kind), UNREADABLE_TEXT, component, shape)
    cause = failure.site if names_its_cause(failure) else component
    return short_hash(compiler, str(failure.kind), failure.symptom, cause, shape if needs_shape(failure) else "")


def short_hash(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:8]
