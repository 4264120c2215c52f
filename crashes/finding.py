"""A finding: one bug, with all that is needed to show, export and replay it. Campaigns and baselines store these."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from qfuzz.crashes.stored import checked, with_safe_script, with_signed_script
from qfuzz.crashes.trigger.needs import Trigger, decode_trigger, encode_trigger
from qfuzz.oracles.verdict import Judgement, Kind, Verdict
from qfuzz.program.stored import reading
from qfuzz.targets.quality.claims import is_quality_check
from qfuzz.targets.settings import Case, decode_case, encode_case


class Outcome(StrEnum):
    UNTRIAGED = "untriaged"
    CONFIRMED = "confirmed"  # by its own script
    FLAKY = "flaky"
    UNCONFIRMED = "unconfirmed"  # its script disagrees, so the fault is taken to be qfuzz's
    DISMISSED = "dismissed"  # slow, not hanging


class Change(StrEnum):
    """How a failure compares with another build: a run's reference, or the other version of a comparison."""

    INTRODUCED = "introduced"
    FIXED = "fixed"
    UNCHANGED = "unchanged"
    UNSORTED = "unsorted"  # the other build cannot run the case


@dataclass(frozen=True)
class Finding:
    """`history` holds the earlier compilations that the failure needs. `origin` says where the program came from."""

    id: str
    compiler: str
    version: str
    outcome: Outcome
    judgement: Judgement
    component: str
    shape: str
    case: Case
    history: tuple[Case, ...] = ()
    origin: str = ""
    hit_rate: float = 1.0
    minimal: bool = False  # reduction ran to its end
    script: str = ""
    independent: bool = True  # see `script.Script`
    note: str = ""  # what the script printed, or why there is none
    before: str = ""
    after: str = ""
    witness: str = ""
    code: str = ""  # the lines that build and compile the circuit
    changes: str = ""  # how the output differs from the input, line by line
    effect: str = ""  # the same in a few words for the title, where they can be told
    in_preset: bool = False  # it was met in a preset, whose options its reduced case may have inherited
    trigger: Trigger | None = None  # that of its bug; None until it has been sought
    cause: str = ""  # the id of the bug, where the baseline lists this one as a further form of it
    bisected: str = ""  # the releases in which it fails, as `qfuzz bisect` found them
    environment: dict[str, str] = field(default_factory=dict)

    @property
    def kind(self) -> Kind:
        assert self.judgement.kind is not None
        return self.judgement.kind

    @property
    def needs_two_versions(self) -> bool:
        """Whether it is only that one version does worse than another."""
        return self.kind is Kind.QUALITY and not is_quality_check(self.case.settings)

    @property
    def subjects(self) -> set[str]:
        """The names under which a campaign may meet it."""
        return {self.component, *(step.name for step in self.case.settings.steps)}


def encode_finding(finding: Finding) -> dict[str, Any]:
    encoded = {
        "judgement": dataclasses.asdict(finding.judgement),
        "case": encode_case(finding.case),
        "history": [encode_case(case) for case in finding.history],
        "trigger": None if finding.trigger is None else encode_trigger(finding.trigger),
    }
    return with_signed_script({**vars(finding), **encoded})


def decode_finding(value: dict[str, Any]) -> Finding:
    with reading("a stored finding"):
        judgement = value["judgement"]
        decoded = {
            "outcome": Outcome(value["outcome"]),
            "judgement": Judgement(**{**judgement, "verdict": Verdict.FAIL, "kind": Kind(judgement["kind"])}),
            "case": decode_case(value["case"]),
            "history": tuple(map(decode_case, value.get("history", ()))),
            "trigger": None if value.get("trigger") is None else decode_trigger(value["trigger"]),
        }
        return checked(Finding(**{**with_safe_script(value), **decoded}))
