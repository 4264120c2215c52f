"""A trigger: the few things that a case must have, all together, to set off one bug."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from qfuzz.crashes.bucket import gate_family
from qfuzz.crashes.reduce.simpler_cases import spelled, spelling_of
from qfuzz.crashes.trigger.traits import BLOCKS, TRAITS, has_trait, operation_names, replacing, unwrapping
from qfuzz.program.expressions import BadAngle
from qfuzz.program.form import Program
from qfuzz.program.gates import GATES
from qfuzz.program.library import LIBRARY, MULTI_CONTROLLED
from qfuzz.program.qasm.spelling import seed_and_habits
from qfuzz.program.validate import is_valid
from qfuzz.targets.laws.stored import without_word, words_in
from qfuzz.targets.settings import Case

OPERATION, TWICE, BLOCK, OPTION, HABIT, EARLIER_STEP = "operation", "two of", "block", "option", "habit", "earlier step"
FORM = "form"  # of a law's inputs
_WORDS = {
    "measure": "a measurement",
    "reset": "a reset",
    "barrier": "a barrier",
    "delay": "a delay",
    "assign": "a classical assignment",
    "break": "a break or continue",
    "gphase": "a global phase",
    "unitary": "a matrix gate",
    "call": "a subcircuit",
    "box": "a box",
    "for": "a loop",
    "while": "a loop",
    "if": "a condition",
    "switch": "a condition",
}
_RAREST_FIRST = (
    *(HABIT, FORM, "object", "any other trait", OPERATION, BLOCK, "nesting", "else", "expression", "control", "power"),
    *("written twice", "reused qubit", "written and read", OPTION, "registers", "gate"),
    *("measure", "wide gate", EARLIER_STEP),
)
_VOWEL_SOUND = r"[aeioxX]|r[cxyz]|mc|sx|(?:[hrs]|sdg)\b"
_TEXT = re.compile(r"([a-z ]+)(?:: ([\w ,.-]{1,2000}))?(?:; instead (\w+))?", re.ASCII)


@dataclass(frozen=True)
class Need:
    """`kind` is a key of `TRAITS`, or a kind above. Any of `names` will do, and the gate `instead` was seen not to."""

    kind: str
    names: tuple[str, ...] = ()
    instead: str = ""

    @property
    def is_of_gates(self) -> bool:
        """Whether it asks only for gates of the table."""
        return self.kind in (OPERATION, TWICE) and self.names[0] in GATES and self.names[0] != "gphase"

    def present(self, case: Case) -> bool:
        if self.kind in TRAITS:
            return has_trait(case.program, self.kind)
        if self.kind == EARLIER_STEP:
            return len(case.settings.steps) > 1
        if self.kind == OPTION:
            return any(name in step.options for step in case.settings.steps for name in self.names)
        if self.kind == FORM:
            return self.names[0] in words_in(case.settings)
        if self.kind == HABIT:
            return any(name in self.names for name in seed_and_habits(spelling_of(case))[1])
        return sum(name in self.names for name in operation_names(case.program)) > (self.kind == TWICE)

    def removals(self, case: Case) -> Iterator[Case]:
        """Valid cases without it, the least changed first."""
        with contextlib.suppress(BadAngle):
            yield from (new for new in self._changed(case) if is_valid(new.program) and not self.present(new))

    def _changed(self, case: Case) -> Iterator[Case]:
        settings, steps = case.settings, case.settings.steps
        if self.kind == EARLIER_STEP:
            yield replace(case, settings=replace(settings, steps=steps[-1:]))
        elif self.kind == OPTION:
            for name in self.names:
                steps = tuple(replace(step, options=step.options.without(name)) for step in steps)
            yield replace(case, settings=replace(settings, steps=steps))
        elif self.kind == FORM:
            yield from (replace(case, settings=new) for new in without_word(settings, self.names[0]))
        elif self.kind == HABIT:
            seed, habits = seed_and_habits(spelling_of(case))
            yield spelled(case, (seed, *(habit for habit in habits if habit not in self.names)))
        else:
            yield from (replace(case, program=program) for program in self._programs(case.program))

    def _programs(self, program: Program) -> Iterator[Program]:
        if self.kind in TRAITS:
            yield from (remove(program) for remove in TRAITS[self.kind].removals)
        elif self.kind == BLOCK:
            yield unwrapping(program, self.names)
        else:
            for instead in dict.fromkeys([self.instead, ""]):
                yield replacing(program, self.names, instead, spared=self.kind == TWICE)

    @property
    def words(self) -> str:
        if self.kind in TRAITS:
            return TRAITS[self.kind].words
        if self.kind == FORM:
            return f"{self.names[0]} among the inputs"
        if self.kind in (OPTION, HABIT, EARLIER_STEP):
            phrase = {OPTION: "the option {}", HABIT: "{} in the text", EARLIER_STEP: "the output of an earlier step"}
            return phrase[self.kind].format(" or ".join(self.names))
        if self.names[0] in _WORDS:
            names = [name for name in self.names if name != "while" or not {"for", "if"} & {*self.names}]
            sorts = _listed(dict.fromkeys(_WORDS.get(name, f"a {name} gate") for name in names), "or")
            return f"{sorts} twice" if self.kind == TWICE else sorts
        sort = f"{_listed(self.names, 'or')} gate"
        if len(self.names) > 3:
            family = "multi-controlled gate" if self.names[0] in MULTI_CONTROLLED else gate_family(self.names[0])
            is_family = family != self.names[0] and len({*map(gate_family, self.names)}) in (1, len(MULTI_CONTROLLED))
            sort = family if is_family else f"{self.names[0]} or similar gate"
        return f"two {sort}s" if self.kind == TWICE else f"{'an' if re.match(_VOWEL_SOUND, sort) else 'a'} {sort}"

    def __str__(self) -> str:
        names = f": {', '.join(self.names)}" * bool(self.names)
        return self.kind + names + f"; instead {self.instead}" * bool(self.instead)


def _commonness(need: Need) -> int:
    sort, name = need.kind, need.names[0] if need.names else ""
    if sort in (OPERATION, TWICE):
        sort = "object" if name in LIBRARY else "gate" if need.is_of_gates else name if name == "measure" else OPERATION
    return _RAREST_FIRST.index(sort if sort in _RAREST_FIRST else "any other trait")


def _listed(items: Iterable[str], last_joint: str) -> str:
    *first, last = items
    return f"{', '.join(first)} {last_joint} {last}" if first else last


@dataclass(frozen=True)
class Trigger:
    """With no needs it is false: nothing was found that tells the bug's cases from others."""

    needs: tuple[Need, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.needs)

    def present(self, case: Case) -> bool:
        return all(need.present(case) for need in self.needs)

    def removed(self, case: Case) -> Iterator[Case]:
        """The case without the trigger, in one way for each need, where it has the trigger."""
        for need in self.needs:
            if (removal := next(need.removals(case), None)) is not None:
                yield removal

    @property
    def core(self) -> Need:
        """The need that the fewest cases meet. The others may only serve to make the fault show."""
        return min(self.needs, key=_commonness)

    @property
    def is_telling(self) -> bool:
        """Whether it needs more than most cases have."""
        return bool(self) and _commonness(self.core) < _RAREST_FIRST.index("measure")

    @property
    def words(self) -> str:
        """A noun phrase, such as "a swap gate and a condition"; empty with no needs."""
        return _listed((need.words for need in self.needs), "and") if self.needs else ""


def encode_trigger(trigger: Trigger) -> list[str]:
    return list(map(str, trigger.needs))


def decode_trigger(texts: object) -> Trigger:
    """From a file, which may be a stranger's. Raises `ValueError`."""
    if not isinstance(texts, list) or len(texts) > 50:
        raise ValueError(f"trigger must be a list of at most 50 needs, not {texts!r:.60}")
    return Trigger(tuple(map(_need_in, texts)))


def _need_in(text: object) -> Need:
    if found := isinstance(text, str) and _TEXT.fullmatch(text):
        need = Need(found[1], tuple(found[2].split(", ")) if found[2] else (), found[3] or "")
        if need.kind in (OPERATION, TWICE):
            are_known = all(name in GATES or name in LIBRARY or name in _WORDS for name in need.names)
            is_sound = need.names and are_known and need.instead in ("", *GATES)
        elif need.kind == BLOCK:
            is_sound = need.names and {*need.names} <= {*BLOCKS}
        else:
            is_sound = need.kind in ((OPTION, HABIT, FORM) if need.names else (EARLIER_STEP, *TRAITS))
        if is_sound:
            return need
    raise ValueError(f"trigger has the unknown need {text!r:.60}; delete the key, and qfuzz finds the trigger again")
