"""What users say about their own pass or compiler: the words of `--contract`, and lists of gates and features."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Any

from qfuzz.program.errors import did_you_mean
from qfuzz.program.features import Feature, Profile
from qfuzz.program.form import Program
from qfuzz.program.gates import GATES
from qfuzz.program.library import LIBRARY
from qfuzz.targets.client import TargetError
from qfuzz.targets.compiler import Declined
from qfuzz.targets.contract import UP_TO_PHASE, Contract, Keeps

_MEANINGS: dict[str, dict[str, Any]] = {
    "up-to-phase": {"phase": False},
    "phase": {"phase": True},
    "from-zero": {"zero_inputs": True},
    "distribution": {"keeps": Keeps.DISTRIBUTION},
    "any-output": {"keeps": Keeps.NOTHING},
}
_FLAGS = {"drops-idle": "drops_idle", "relabels": "relabels"}  # with their fields of a promise
_LISTS = ("gates", "features", "refuses")
_KEYS = (*_LISTS, "qubits", "tolerance")
_ALWAYS = frozenset({Feature.WIDE_GATES, Feature.IDLE_QUBITS})  # unless they are taken away by name
_MAKE_GATES = frozenset(
    {Feature.GLOBAL_PHASE, Feature.MATRIX_GATES, Feature.LIBRARY, Feature.CUSTOM_GATES, Feature.SUBCIRCUITS}
    | {Feature.CONTROL, Feature.OPEN_CONTROL, Feature.INVERSE, Feature.POWER, Feature.FRACTIONAL_POWER}
)
_LOOPS = (Feature.FOR, Feature.WHILE, Feature.REWRITTEN_BITS)
_MEASURING = (Feature.MEASURE, Feature.MID_MEASURE)
_CONDITIONAL = (Feature.IF, *_MEASURING)
# A program cannot show the one feature without these.
_NEEDS: dict[str, tuple[Feature, ...]] = {
    **dict.fromkeys((Feature.MID_MEASURE, Feature.REWRITTEN_BITS, Feature.IF, Feature.SWITCH), _MEASURING),
    **dict.fromkeys((Feature.WHILE, Feature.REPEAT_UNTIL), (*_MEASURING, Feature.REWRITTEN_BITS)),
    **dict.fromkeys((Feature.ELSE, Feature.EXPRESSIONS, Feature.NESTED_CONTROL, Feature.ASSIGN), _CONDITIONAL),
    **dict.fromkeys((Feature.JOINT_MEASURE, Feature.INVERTED_MEASURE), (Feature.MEASURE,)),
    Feature.VARIABLES: (Feature.ASSIGN, *_CONDITIONAL),
    Feature.BREAK: (Feature.FOR, Feature.NESTED_CONTROL, *_CONDITIONAL),
    Feature.LOOP_VARIABLE: (Feature.FOR,),
    Feature.OPEN_CONTROL: (Feature.CONTROL,),
    Feature.SUBCIRCUITS: (Feature.CUSTOM_GATES,),
}


@dataclass(frozen=True)
class Promise:
    """`gates` and `features` are lists as the user wrote them; `narrow` applies them to a compiler."""

    contract: Contract = UP_TO_PHASE
    gates: tuple[str, ...] = ()
    features: tuple[str, ...] = ()
    refuses: tuple[str, ...] = ()
    qubits: int | None = None
    drops_idle: bool = False
    relabels: bool = False

    @property
    def words(self) -> str:
        """As `parse_promise` reads them."""
        terms, default = vars(self.contract).items(), vars(UP_TO_PHASE).items()
        words = [word for word, meaning in _MEANINGS.items() if meaning.items() <= terms - default]
        values: dict[str, object] = {key: ",".join(getattr(self, key)) for key in _LISTS}
        values |= {"qubits": self.qubits, "tolerance": self.contract.tolerance}
        stated = (f"{key}={value}" for key, value in values.items() if value)
        return " ".join([*words, *(word for word, name in _FLAGS.items() if getattr(self, name)), *stated])

    def narrow(self, whole: Profile, gates: Iterable[str], features: Iterable[str]) -> Profile:
        """The part of the profile that the lists choose, given these defaults."""
        phases = {Feature.GLOBAL_PHASE} if self.contract.phase else set()
        taken = choose("feature", self.features, {*features, *phases}, whole.features, list(Feature), _ALWAYS)
        removed = {word[1:] for word in self.features if word.startswith("-")}
        taken = {name for name in taken if removed.isdisjoint(_NEEDS.get(name, ()))}
        taken.update(need for name in list(taken) for need in _NEEDS.get(name, ()))
        chosen = choose("gate", self.gates, gates, whole.gates, [*GATES, *LIBRARY])
        if Feature.LIBRARY in taken and chosen.isdisjoint(LIBRARY.keys() - {"unitary"}):
            chosen.update(LIBRARY.keys() - {"unitary"})
        if "all" not in self.gates and chosen & LIBRARY.keys():
            taken.update(Feature.MATRIX_GATES if n == "unitary" else Feature.LIBRARY for n in chosen & LIBRARY.keys())
        companions = {Feature.GLOBAL_PHASE: "gphase", Feature.MATRIX_GATES: "unitary"}
        chosen.update(name for feature, name in companions.items() if feature in taken)
        if not chosen & whole.gates:
            raise TargetError("the list of gates leaves none")
        return replace(whole, gates=whole.gates & chosen, features=whole.features & set(map(Feature, taken)))

    def widen(self, whole: Profile, covered: Profile) -> Profile:
        """`covered`, with all else that the words leave open. A list that replaces the default is the whole of it."""
        gates_are_open, features_are_open = map(_only_adjusts, (self.gates, self.features))
        features = (whole.features if gates_are_open else whole.features - _MAKE_GATES) if features_are_open else ()
        gates = [name for name, spec in GATES.items() if spec.num_qubits]
        wide = self.narrow(whole, gates, features)
        removed = {word[1:] for word in self.gates if word.startswith("-")}
        return replace(whole, gates=covered.gates | (wide.gates - removed), features=covered.features | wide.features)

    def require(self, profile: Profile, program: Program) -> None:
        if not (0 < program.num_qubits <= (self.qubits or math.inf) and profile.admits(program)):
            raise Declined("the program has gates, features or qubits beyond those stated; see --contract")


def _only_adjusts(words: Iterable[str]) -> bool:
    return all(word[0] in "+-" for word in words)


def without_implied(names: frozenset[str]) -> frozenset[str]:
    """These features and gates, but for the features that a program with the others cannot be without."""
    implied = {need for name in names for need in _NEEDS.get(name, ())}
    implied.update(_LOOPS if Feature.BREAK in names else ())
    return names - implied - ({Feature.LIBRARY} if names & LIBRARY.keys() else set())


def split_list(text: str) -> tuple[str, ...]:
    return tuple(text.replace(",", " ").split())


def choose(
    what: str,
    words: Collection[str],
    default: Iterable[str],
    available: Collection[str],
    known: Collection[str],
    always: Iterable[str] = (),
) -> set[str]:
    """Plain names, `all` and `none` replace the default; `+name` and `-name` adjust it."""
    chosen = {*always, *(default if _only_adjusts(words) else ())}
    for word in words:
        name = word.lstrip("+-")
        if word in ("all", "none"):
            chosen.update(available if word == "all" else ())
        elif name not in known:
            raise unknown(what, name, available)
        elif word[0] == "-":
            chosen.discard(name)
        elif name in available:
            chosen.add(name)
        else:
            raise TargetError(f"this target cannot have the {what} {name!r}; use {', '.join(sorted(available))}")
    return chosen.intersection(available)


def unknown(what: str, name: str, known: Collection[str]) -> TargetError:
    hint = did_you_mean(name, known) or f"use {', '.join(sorted(known))}"
    return TargetError(f"unknown {what} {name!r}; {hint}")


def parse_promise(text: str) -> Promise:
    """Words such as `phase gates=h,cx refuses=ValueError`. Of two that disagree, the later wins."""
    meaning: dict[str, Any] = {}
    lists: dict[str, list[str]] = {}
    flags: dict[str, bool] = {}
    limit, key = None, ""
    for word in split_list(re.sub(r"\s*=\s*", "=", text)):
        name, equals, value = word.partition("=")
        if word in _MEANINGS:
            meaning.update(_MEANINGS[word])
            key = ""
        elif word in _FLAGS:
            key, flags[_FLAGS[word]] = "", True
        elif key and not equals:
            lists[key].append(word)
        elif not equals or name not in _KEYS:
            raise unknown("contract word", name, [*_MEANINGS, *_FLAGS, *(f"{known}=" for known in _KEYS)])
        elif not value:
            raise TargetError(f"the contract word {word} needs a value")
        elif name in _LISTS:
            key, lists[name] = name, [value]
        elif name == "qubits":
            if not (value.isdecimal() and int(value) > 0):
                raise TargetError(f"{word} is not a number of qubits; write one such as qubits=5")
            key, limit = "", int(value)
        else:
            key, meaning["tolerance"] = "", _tolerance(value)
    gates, features, refuses = (tuple(lists.get(name, ())) for name in _LISTS)
    return Promise(Contract(**meaning), gates, features, refuses, limit, **flags)


def tolerance_for(error: float) -> float:
    """A power of ten to state for code that was seen to err by this much for each gate."""
    return 10.0 ** math.ceil(math.log10(2 * min(error, 1)))


def _tolerance(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 <= value < 1:
        raise TargetError(f"tolerance={text} is not a number from 0 to 1; write one such as tolerance=1e-4")
    return value
