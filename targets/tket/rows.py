"""What the rows of TKET's tables share."""

from __future__ import annotations

import random
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, TypeAlias

from qfuzz.program.form import Data
from qfuzz.targets.compiler import Declined
from qfuzz.targets.settings import Step
from qfuzz.targets.steps.entry import Entry, Facts, Text, Use
from qfuzz.targets.steps.options import Option, fewer
from qfuzz.targets.tket.state import Fact

Kind: TypeAlias = Literal["pass", "transform", "statements"]
COSTLY = 150  # the most two-qubit gates for a step that takes milliseconds for each
BOX_FILTERS = ("excluded_types", "included_types", "excluded_opgroups")
OFF_ON = (False, True)
ON_OFF = (True, False)
CX_CONFIGS = ("Snake", "Star", "Tree", "MultiQGate")
STRATEGIES = ("Sets", "Pairwise", "Individual")
TWO_QUBIT_TARGETS = ("CX", "TK2")
# Every pass can be sent through its dictionary form, given another circuit first, and held to the postconditions that
# it declares. A broken postcondition hides a wrong result, so most cases leave those out.
PASS_OPTIONS = {
    "serialised": Option((True,), chance=0.03, keyword=False, for_lead_ins=False),
    "reused": Option((True,), chance=0.03, keyword=False, for_lead_ins=False),
    "verified": Option((True,), chance=0.15, keyword=False, for_lead_ins=False),
}
# For a pass that is documented to rewrite single-qubit gates.
SAME_ENTANGLERS = "changed_entanglers(compiled, entanglers)"
_ENUMERATIONS = {
    "target_2qb_gate": "OpType",
    "cx_config": "CXConfigType",
    "strat": "PauliSynthStrat",
    "synth_strat": "PauliSynthStrat",
    "cnotsynthtype": "CNotSynthType",
}
_CIRCUITS = {"SX SX": "Circuit(1).SX(0).SX(0)", "H Z H": "Circuit(1).H(0).Z(0).H(0)"}


def row(
    name: str,
    arguments: Text = "",
    kind: Kind = "pass",
    *,
    keywords: Mapping[str, Sequence[Any]] | None = None,
    options: Mapping[str, Sequence[Any] | Option] | None = None,
    breaks: Facts = 0,
    keeps_coupling: bool | Callable[[Use], bool] = False,
    serialisable: bool = True,
    **fields: Any,
) -> Entry:
    """A pass or transform is made by calling `name` with `arguments` and the `keywords` that are set.

    For statements, `arguments` is the source itself. The first choice of a keyword or option is its default. A step
    `moves` qubits in a "unit" (a `CompilationUnit`), or by a dictionary "renamed" (whole wires) or "moved" (outputs)
    whose name ends in its number.
    """
    table = as_keywords(keywords or {})
    table |= {key: each if isinstance(each, Option) else listed(each) for key, each in (options or {}).items()}
    if kind == "pass":
        table |= PASS_OPTIONS
        fields.setdefault("unprepared", 0.03)
        if not serialisable:
            table["serialised"] = replace(table["serialised"], chance=0)
    if kind != "statements" and not arguments:
        fields.setdefault("withheld", ())
    if "accepts" in fields:
        fields["prefers"] = fields.get("prefers", 0) | Fact.NO_BOXES  # a box hides its gates

    def broken(use: Use) -> int:
        return use.resolve(breaks) | (0 if use.resolve(keeps_coupling) else Fact.ROUTED)

    source = arguments if kind == "statements" else lambda use: call(use, use.resolve(arguments))
    return Entry(name, source, kind=kind, options=table, breaks=broken, **fields)


def listed(choices: Sequence[Any], keyword: bool = False, **fields: Any) -> Option:
    return Option(choices, chance=1, keyword=keyword, default=choices[0], **fields)


def drawn_items(draw: Callable[[random.Random], Iterable[str]], default: tuple[str, ...]) -> Option:
    return Option(lambda rng, use: tuple(draw(rng)), chance=1, keyword=False, default=default, simpler=fewer)


def as_keywords(keywords: Mapping[str, Sequence[Any]]) -> dict[str, Option]:
    return {key: listed(choices, True, for_lead_ins=key not in BOX_FILTERS) for key, choices in keywords.items()}


def call(use: Use, arguments: str = "") -> str:
    """The source of the pass or transform itself."""
    given = (key for key, option in use.entry.choices.items() if option.keyword and use[key] != option.default)
    text = f"{use.entry.name}({', '.join(filter(None, [arguments, *(_keyword(key, use[key]) for key in given)]))})"
    text = f"BasePass.from_dict({text}.to_dict())" if use.options.get("serialised") else text
    return f"used_before({text}, compiled)" if use.options.get("reused") else text


def _keyword(keyword: str, value: Any) -> str:
    if keyword in _ENUMERATIONS:
        return f"{keyword}={_ENUMERATIONS[keyword]}.{value}"
    if keyword == "ZZPhase_fidelity":
        return f"{keyword}=lambda angle: {value!r}"
    if keyword == "transform":
        return f"{keyword}=lambda part: PassSelector([{value}()], lambda each: each.n_gates).apply(part)"
    if keyword.endswith("_opgroups"):
        return f"{keyword}={{{', '.join(map(repr, value))}}}"
    if keyword.endswith("_types"):
        return f"{keyword}={op_types(value)}"
    return f"{keyword}={_CIRCUITS[value] if keyword == 'xcirc' else repr(value)}"


def inner_passes(step: Step, names: Sequence[str] = ("RemoveRedundancies",)) -> list[Step]:
    """For `Entry.members`: passes that the step calls, which take the blame where they fail alone."""
    return [Step(name, Data({key: step.options[key] for key in PASS_OPTIONS if key in step.options})) for name in names]


def without_swaps(use: Use) -> bool:
    return use.entry.kind == "pass" and not use["allow_swaps"]


def op_types(names: Collection[str]) -> str:
    return f"{{{', '.join(f'OpType.{name}' for name in sorted(names))}}}" if names else "set()"


def require_types(use: Use, names: Sequence[str]) -> None:
    missing = [name for name in names if f"OpType.{name}" not in use.compiler.info.offers]
    if missing:
        raise Declined(f"this release has no {missing[0]}")


def require_name(use: Use, name: str) -> str:
    if name not in use.compiler.info.names:
        raise Declined(f"this release has no {name}")
    return name
