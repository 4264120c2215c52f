"""Options for the arguments that no table lists, from the signatures that a host's census reports."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from qfuzz.program.form import Data
from qfuzz.targets.settings import Settings, Step
from qfuzz.targets.steps.entry import Entry
from qfuzz.targets.steps.options import Option, Values

SEEDS = ("seed", "random_seed", "random_state")
REPEATED = "repeated"
_UNLISTED_CHANCE = 0.04  # such a case says nothing of the meaning, so few of a contracted pass's cases are
_REPEATED = Option((True,), chance=0.1, keyword=False, for_lead_ins=False)


@dataclass(frozen=True)
class Parameter:
    """`values` is empty where the signature does not say what the argument may be."""

    name: str
    is_required: bool
    values: Values


def parameters(signature: str, names: Collection[str] = ()) -> list[Parameter]:
    """Those that can be given by keyword. An enumeration is drawn from only if its class is among `names`."""
    try:
        (function,) = ast.parse(f"def f{signature}: pass").body
    except SyntaxError:
        return []
    assert isinstance(function, ast.FunctionDef)
    found = function.args
    defaults = [*[None] * len(found.args), *found.defaults][-len(found.args) :] if found.args else []
    pairs = zip([*found.args, *found.kwonlyargs], [*defaults, *found.kw_defaults], strict=True)
    return [Parameter(one.arg, default is None, _values(one, default, names)) for one, default in pairs]


def _values(argument: ast.arg, written: ast.expr | None, names: Collection[str]) -> Values:
    default: Any = written.value if isinstance(written, ast.Constant) else None
    annotation = ast.unparse(argument.annotation) if argument.annotation else ""
    if argument.arg in SEEDS:
        return range(1, 100)
    if literal := re.search(r"Literal\[([^]]*)\]", annotation):
        members = [member.strip() for member in literal[1].split(",")]
        if all(re.fullmatch(r"\w+\.\w+", member) and member.split(".")[0] in names for member in members):
            return {member: member for member in members}
        return [member[1:-1] for member in members if re.fullmatch(r"'[^']*'", member) and member != repr(default)]
    kinds = {type(default).__name__, *re.sub(r"^(typing\.)?(Optional|Union)\[(.*)\]$", r"\3", annotation).split(" | ")}
    choices: list[Any] = []
    if "bool" in kinds:
        choices = [False, True]
    elif "float" in kinds:
        choices = [default / 100, default / 2] if default else [1e-9, 1e-3, 0.5]
    elif "int" in kinds:  # larger values mostly ask for more time
        choices = [1, 2, 3, default // 2 or 1, default + 1] if default else [1, 2, 3]
    return [value for value in dict.fromkeys(choices) if value != default]


def with_signature(entry: Entry, found: list[Parameter], is_newcomer: bool = False) -> Entry | None:
    """The entry with an option for each further argument, or None if it needs one that cannot be drawn."""
    further = [one for one in found if one.name not in entry.options and one.name not in (entry.withheld or ())]
    needed = [one for one in further if one.is_required or one.name in SEEDS] if is_newcomer else []
    if not all(one.values for one in needed):
        return None
    options = {}
    for one in further:
        if one in needed:
            options[one.name] = Option(one.values, chance=1)
        elif one.values and not one.is_required:
            is_free = is_newcomer or one.name in entry.harmless
            options[one.name] = Option(one.values, 0.3 if is_free else _UNLISTED_CHANCE, for_lead_ins=False)
    conditions = [*entry.conditions, *[lambda use: all(one.name in use.options for one in needed)] * bool(needed)]
    unlisted = frozenset(options).difference(entry.harmless)
    entry = replace(entry, options={**entry.options, **options}, conditions=conditions, unlisted=unlisted)
    return entry.without_contract if is_newcomer else entry


def without_repetition(settings: Settings) -> Settings:
    def once(step: Step) -> Step:
        return Step(step.name, Data({key: value for key, value in step.options.items() if key != REPEATED}))

    is_repeated = any(REPEATED in step.options for step in settings.steps)
    return replace(settings, steps=tuple(map(once, settings.steps))) if is_repeated else settings


def with_repetition(entry: Entry) -> Entry:
    """A step that takes a seed is now and then run several times."""
    is_seeded = not entry.options.keys().isdisjoint(SEEDS) and entry.category in ("pass", "preset", "synthesis")
    return replace(entry, options={**entry.options, REPEATED: _REPEATED}) if is_seeded else entry
