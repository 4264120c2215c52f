"""What a finding must be like when it is read from a campaign folder or a baseline, which may be a stranger's."""

from __future__ import annotations

import re
import signal
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from packaging.version import Version

from qfuzz.crashes.text import printable
from qfuzz.oracles.verdict import Judgement, Kind
from qfuzz.program.annotations import check_annotations
from qfuzz.program.form import Program
from qfuzz.targets.settings import Case, Settings
from qfuzz.targets.signing import is_signed, signature

if TYPE_CHECKING:
    from qfuzz.crashes.finding import Finding

_FOREIGN = """\
# This script came with a campaign folder that you did not make here, so it is shown as a comment.
# `qfuzz export ID --to DIR` writes one afresh from the finding's case.
raise SystemExit(2)
"""
_NO_CASE = Case(Program((), (), ()), Settings())


def checked(finding: Finding) -> Finding:
    """Raises `ValueError`. Its cases were checked as they were decoded."""
    check_annotations(replace(finding, case=_NO_CASE, history=(), trigger=None), type(finding), {})
    for field in ("id", "compiler"):  # they become file names, words of commands, and targets
        if not re.fullmatch(r"\w[\w.-]{0,99}", value := getattr(finding, field), re.ASCII):
            raise ValueError(f"{field} must be made of letters and digits, not {value!r:.60}")
    if not re.fullmatch(r"\S+", finding.version):
        raise ValueError(f"{finding.version!r:.60} is no version")
    Version(finding.version)
    if not 0 < finding.hit_rate <= 1:
        raise ValueError("hit_rate must be above 0, and at most 1")
    return replace(finding, judgement=_completed(finding.judgement))


def _completed(failure: Judgement) -> Judgement:
    """Baselines, and the campaigns of earlier releases, store these facts in the message alone."""
    if death := re.match(r"the process died with (?:(SIG\w+)|exit status (\d+))", failure.message):
        if death[1] and death[1] not in signal.Signals.__members__:  # another system's
            return failure
        return replace(failure, exit_status=-signal.Signals[death[1]].value if death[1] else int(death[2]))
    if failure.kind is Kind.DISTRIBUTION and (shots := re.search(r"(\d+) fresh shots", failure.message)):
        return replace(failure, shots=int(shots[1]))
    return replace(failure, blocked=failure.kind is Kind.HANG and "spent waiting" in failure.message)


def is_foreign(script: str) -> bool:
    return script.startswith(_FOREIGN)


def with_signed_script(value: dict[str, Any]) -> dict[str, Any]:
    return {**value, "script_signature": signature("script", value["script"])} if value["script"] else value


def with_safe_script(value: dict[str, Any]) -> dict[str, Any]:
    """A script that this user did not sign becomes a comment, so that no view or command can pass it on as qfuzz's."""
    value = dict(value)
    script, claimed = value.get("script", ""), value.pop("script_signature", None)
    if script and not is_signed("script", script, claimed):
        lines = printable(script.removeprefix(_FOREIGN)).splitlines()
        value["script"] = _FOREIGN + "".join(f"{'' if line.startswith('#') else '# '}{line}\n" for line in lines)
    return value
