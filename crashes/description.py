"""Says what a finding is, from its reduced case alone: a title of one sentence, and a rank."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import StrEnum
from itertools import groupby

from qfuzz.crashes.finding import Finding, Outcome
from qfuzz.crashes.text import one_line, plural, without_local_paths
from qfuzz.oracles.verdict import Kind
from qfuzz.program import form
from qfuzz.program.features import Feature, features_of, is_plain_name
from qfuzz.program.form import Block, Call, Gate, Op, Program
from qfuzz.program.qasm.spelling import seed_and_habits
from qfuzz.program.walk import blocks_of, count_ops, free_symbols
from qfuzz.targets.calls import form as calls
from qfuzz.targets.compiler import CONSTRUCTION
from qfuzz.targets.laws import stored
from qfuzz.targets.settings import Settings


class Rank(StrEnum):
    ORDINARY = "ordinary"  # an everyday circuit meets it, with default options or in a preset
    CORNER = "corner"  # it needs a rare feature, option or sequence, or costs only a phase or some digits
    POOR_ERROR = "poor-error"  # the input may be unsupported, and the error does not say so


MOST_OPS_NAMED = 4
MOST_ORDINARY_FORMS = 2  # among the inputs of a law
_RARE = {
    *(Feature.ODD_NAMES, Feature.LOOSE_WIRES, Feature.TAGS, Feature.OPAQUE, Feature.SUBCIRCUITS, Feature.BOX),
    *(Feature.REWRITTEN_BITS, Feature.INVERTED_MEASURE, Feature.ASSIGN, Feature.VARIABLES),
    *(Feature.NESTED_CONTROL, Feature.LOOP_VARIABLE, Feature.REPEAT_UNTIL),
    *(Feature.CONTROL, Feature.INVERSE, Feature.POWER, Feature.FRACTIONAL_POWER),
}
_OFTEN_UNSUPPORTED = {Feature.VARIABLES, Feature.ASSIGN, Feature.INVERSE, Feature.POWER, Feature.OPAQUE}
_EFFECTS = {
    Kind.MISCOMPILE: "changes the meaning of",
    Kind.HANG: "does not finish on",
    Kind.INVALID_OUTPUT: "gives invalid output for",
    Kind.ROUNDTRIP: "does not preserve",
    Kind.GLOBAL_PHASE: "changes the global phase of",
    Kind.DISTRIBUTION: "gives wrong results for",
    Kind.WRONG_VALUE: "gives a wrong value for",
    Kind.PRECISION: "loses precision on",
    Kind.QUALITY: "does poorly on",
}
_OP_WORDS: dict[type, str] = {form.Assign: "store", form.For: "for loop", form.While: "while loop"}
_UNSEEN_NEEDS = {  # those that a list of operations does not show
    *("written twice", "written and read", "reused qubit", "expression", "loop variable", "own condition"),
    *("joint measurement", "inverted measurement", "loose wire", "variable", "registers"),
}
_FEATURE_WORDS = {
    Feature.REWRITTEN_BITS: "a bit that is written twice",
    Feature.LOOSE_WIRES: "wires outside any register",
    Feature.VARIABLES: "a classical variable",
    Feature.EXPRESSIONS: "an expression as condition",
    Feature.SEVERAL_REGISTERS: "several registers",
}


def rank_of(finding: Finding) -> Rank:
    features, settings = features_of(finding.case.program), finding.case.settings
    # A reduced case needs all its steps and switches, but those before a pass for a device only prepare its input.
    has_switch = any(isinstance(value, bool | str) for step in settings.steps for value in step.options.values())
    is_default = not has_switch and (len(settings.steps) < 2 or settings.device is not None)
    is_default &= len(stored.words_in(settings)) <= MOST_ORDINARY_FORMS
    is_slight = finding.kind in (Kind.GLOBAL_PHASE, Kind.PRECISION, Kind.QUALITY)
    if (is_default or finding.in_preset) and features.isdisjoint(_RARE) and not (is_slight or finding.history):
        return Rank.ORDINARY
    raises = finding.kind is Kind.CRASH and finding.judgement.exit_status is None
    if finding.kind is Kind.UNEXPECTED_REFUSAL or (raises and features & _OFTEN_UNSUPPORTED):
        return Rank.POOR_ERROR
    return Rank.CORNER


def title_of(finding: Finding) -> str:
    """Plain text, which holds words of the compiler and the program."""
    subject = "Building a circuit" if finding.component == CONSTRUCTION else finding.component
    program = finding.case.program
    if (inputs := stored.inputs_of(finding.case.settings)) is not None:
        given = [one_line(stored.in_words(inputs)[1:-1], 140)] if inputs else []
        circuit = _listed([_circuit_words(program)] * bool(program.body) + given) or "its plainest input"
        needs: list[str] = []
    elif statements := calls.in_words(finding.case.settings):
        circuit, needs = f"[{one_line(statements, 140)}]", []
    elif finding.outcome is Outcome.UNTRIAGED:
        circuit, needs = f"a circuit of {plural(count_ops(program), 'operation')}, not yet reduced", []
    else:
        circuit = _circuit_words(program)
        needs = [*_conditions(finding), *_odd_name(program), *_chosen(finding.case.settings)]
    effect, detail = _effect(finding)
    before = [step.name for step in finding.case.settings.steps[:-1] if step.name != finding.component][-2:]
    parts = [
        f"{subject} {effect} {circuit}",
        f", with {_listed(needs)}" * bool(needs),
        f", after {_listed(before)}" * bool(before),
        f" ({detail})" * bool(detail),
    ]
    return one_line(without_local_paths("".join(parts)), 300)


def _effect(finding: Finding) -> tuple[str, str]:
    """The verb, and the words that tell this error or broken rule from others."""
    failure = finding.judgement
    if failure.kind in _EFFECTS:
        detail = "" if failure.kind is Kind.HANG else failure.symptom
        message = re.sub(r"the export:\d+: ", "", failure.message)
        return finding.effect or _EFFECTS[failure.kind], _opening(message) if "…" in detail else detail
    name, _, wording = failure.symptom.partition(":")
    if failure.exit_status is not None:
        return f"dies with {name} on", wording.strip()
    wording = _opening(failure.message.partition(":")[2])
    return "panics on" if name == "PanicException" else f"raises {name or 'an error'} on", wording


def _opening(message: str) -> str:
    """Its first sentence, without the addresses and running numbers that differ from run to run."""
    sentence = re.split(r"\n|\.(?:\s|$)", re.sub(r"""^(['"])((?=.* )(?:\\.|(?!\1).)*)\1$""", r"\2", message.strip()))[0]
    return one_line(re.sub(r" at 0x\w+|UUID\(.*?\), |(?<=circuit)-\d+", "", sentence), 80)


def _listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def _circuit_words(program: Program) -> str:
    if not program.body:
        return "an empty circuit"
    if len(runs := _runs(program.body)) <= MOST_OPS_NAMED:
        return f"[{'; '.join(runs)}]"
    kinds = list(dict.fromkeys(map(_op_words, program.body)))
    more = ["others"] * (len(kinds) > MOST_OPS_NAMED)
    return f"a circuit of {_listed(kinds[:MOST_OPS_NAMED] + more)}"


def _runs(block: Block) -> list[str]:
    counts = ((words, len(list(run))) for words, run in groupby(map(_op_words, block)))
    return [
        words if count == 1 else f"{words} twice" if count == 2 else f"{words} {count} times" for words, count in counts
    ]


def _op_words(op: Op) -> str:
    if isinstance(op, Gate | Call):
        adjectives = ["tagged"] * bool(op.tags) + ["symbolic"] * (isinstance(op, Gate) and bool(free_symbols((op,))))
        name = op.name if isinstance(op, Gate) else _call_words(op)
        return " ".join(
            [*adjectives, *map(_modifier_words, op.modifiers), "global phase" if name == "gphase" else name]
        )
    inner = [words for block in blocks_of(op) for words in _runs(block)]
    return _OP_WORDS.get(type(op), type(op).__name__.lower()) + _members(inner)


def _members(words: list[str]) -> str:
    return f" {{{'; '.join(words[:2] + ['…'] * (len(words) > 2))}}}" if words else ""


def _call_words(call: Call) -> str:
    name = call.definition.name
    return "subcircuit" + f" named {name!r}" * (not is_plain_name(name)) + _members(_runs(call.definition.body))


def _modifier_words(modifier: form.Modifier) -> str:
    if isinstance(modifier, form.Control):
        return "open-controlled" if 0 in modifier.values else "controlled"
    return f"power {modifier.exponent:g} of" if isinstance(modifier, form.Power) else "inverse"


def _conditions(finding: Finding) -> list[str]:
    """What the bug needs beyond its operations: by its trigger, or else by what is left in the case."""
    if finding.trigger:
        return [need.words for need in finding.trigger.needs if need.kind in _UNSEEN_NEEDS][:2]
    return [words for feature, words in _FEATURE_WORDS.items() if feature in features_of(finding.case.program)]


def _odd_name(program: Program) -> Iterator[str]:
    names = [register.name for register in program.qregs + program.cregs if register.kind != "loose"]
    names += program.bindings[0] if program.bindings else ()
    yield from [f"the name {name!r}" for name in names if not is_plain_name(name)][:1]


def _chosen(settings: Settings) -> Iterator[str]:
    """The options that say something to a reader: no seeds, and no long values."""
    for step in settings.steps[-1:]:
        for name, value in step.options.items():
            if name == "spelling":
                yield from (f"{habit} in the text" for habit in seed_and_habits(value)[1][-1:])
            elif "seed" not in name and name != "rival" and len(text := f"{name}={value}") <= 40:
                yield text
