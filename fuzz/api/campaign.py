"""Running a campaign from Python."""

from __future__ import annotations

import os
import shlex
import shutil
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

from qfuzz.campaign.coordinator import Campaign
from qfuzz.campaign.events import Feed
from qfuzz.campaign.methods import MODEL, completed
from qfuzz.campaign.options import RunOptions
from qfuzz.campaign.summary import Summary
from qfuzz.crashes.description import rank_of, title_of
from qfuzz.program.errors import UsageError, unknown_name
from qfuzz.program.form import Data

Pass: TypeAlias = str | Callable[..., Any]
_LLM_KEYS = ("url", "model", "language", "focus", "tokens", "requests", "replay")


@dataclass(frozen=True)
class Finding:
    """One bug. `before` and `after` draw its reduced circuits, and `script` reproduces it without qfuzz."""

    id: str
    target: str
    kind: str
    component: str
    status: str
    message: str
    fails_job: bool
    title: str
    rank: str
    before: str = field(repr=False)
    after: str = field(repr=False)
    script: str = field(repr=False)
    found_by: tuple[str, ...] = ()


@dataclass(frozen=True)
class CampaignResult:
    """`exit_status` is what `qfuzz run` would give. `folder` is None where a temporary one was removed."""

    seed: int
    exit_status: int
    verdicts: Mapping[str, int]
    findings: tuple[Finding, ...]
    folder: Path | None
    inconclusive: tuple[str, ...] = ()  # the work that was not done

    def assert_clean(self) -> None:
        """Raises `AssertionError` unless the work was done and every failure is accepted. Each other one is drawn."""
        __tracebackhide__ = True
        if self.exit_status:
            parts = [
                f"{one.status} {one.kind} in {one.component}: {one.message}\n{one.title}\n{one.before}\n"
                + f"became\n{one.after}\n" * bool(one.after)
                + f"qfuzz export {one.id} --to bug --out {shlex.quote(str(self.folder))}"
                for one in self.findings
                if one.fails_job
            ]
            head = f"qfuzz {'found' if parts else 'is inconclusive'}, with seed {self.seed}:"
            raise AssertionError("\n\n".join([head, *parts, *self.inconclusive]))


def run_campaign(
    passes: Pass | Sequence[Pass] = (),
    *,
    targets: str | Sequence[str] = (),
    seconds: float | None = None,
    cpu_seconds: float | None = None,
    programs: int | None = None,
    contract: str | None = None,
    seed: int | None = None,
    jobs: int = 1,
    baseline: str | os.PathLike[str] | None = None,
    reference: str | Sequence[str] = (),
    allow: str | Sequence[str] = (),
    out: str | os.PathLike[str] | None = None,
    method: str | None = None,
    generators: str | Sequence[str] = (),
    transforms: str | Sequence[str] = (),
    oracles: str | Sequence[str] = (),
    llm: Mapping[str, Any] | None = None,
) -> CampaignResult:
    """As `qfuzz run`, for `seconds`, `cpu_seconds` or `programs`. Raises `UsageError`.

    A pass is what `--pass` takes, or a class or function at the top level of a module. Without `out`, the campaign's
    folder is a temporary one, which is kept only if there are findings. `llm` holds the `--llm` options and `focus`,
    as in `{"url": ..., "model": ...}`.
    """
    if seconds is None and cpu_seconds is None and programs is None:
        raise UsageError("give seconds or programs, or the campaign would never end")
    if not all(amount is None or amount > 0 for amount in (seconds, cpu_seconds, programs, jobs)):
        raise UsageError("seconds, programs and jobs must be above 0")
    folders = dict(map(_locate, passes if isinstance(passes, list | tuple) else [passes]))
    stated = {"folders": folders} | ({} if contract is None else {"contract": contract})
    options = RunOptions(
        out=Path(tempfile.mkdtemp(prefix="qfuzz-") if out is None else out),
        targets=_as_tuple(targets),
        references=_as_tuple(reference),
        allow=_as_tuple(allow),
        cpu_seconds=cpu_seconds,
        passes=tuple(folders),
        seconds=seconds,
        programs=programs,
        seed=seed,
        jobs=jobs,
        baseline=None if baseline is None else os.fspath(baseline),
        target_options=Data(stated),
        method=method,
        generators=_as_tuple(generators),
        transforms=_as_tuple(transforms),
        oracles=_as_tuple(oracles),
    )
    keep = out is not None
    try:
        summary = Campaign(options, feeds=_feeds(completed(options), llm or {})).run()
        keep = keep or bool(summary.records)
    finally:
        if not keep:
            shutil.rmtree(options.out, ignore_errors=True)
    return _result(summary, options.out if keep else None)


def _feeds(options: RunOptions, llm: Mapping[str, Any]) -> list[Feed]:
    if MODEL not in options.generators:
        if llm:
            raise UsageError("llm needs generators='llm' or method='fuzz4all'")
        return []
    from qfuzz.llm.feed import LlmFeed, LlmOptions

    for key in llm.keys() - set(_LLM_KEYS):
        raise unknown_name("key of llm", key, _LLM_KEYS, f"use {', '.join(_LLM_KEYS)}")
    given = {**llm, "replay": llm.get("replay") and Path(llm["replay"])}
    return [LlmFeed(LlmOptions(**given), options)]


def _as_tuple(names: str | Sequence[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def _locate(value: Any) -> tuple[str, str]:
    """The pass's name, and the folder that it is imported from, or "" for the current one."""
    if isinstance(value, str):
        return value, ""
    module, name = sys.modules.get(getattr(value, "__module__", "")), getattr(value, "__name__", "")
    if module is None or getattr(module, name, None) is not value or module.__name__ == "__main__":
        raise UsageError(
            f"another process cannot import {value!r}; give a class or function at the top level of an imported module,"
            " or a name as 'module:Name'"
        )
    path = Path(module.__file__ or "").absolute()
    path = path.parent if path.stem == "__init__" else path
    parts = module.__name__.split(".")
    if not all(map(str.isidentifier, parts)) or [*path.parent.parts, path.stem][-len(parts) :] != parts:
        parts = [path.stem]  # pytest may name a module in ways that `import` does not follow
    return f"{'.'.join(parts)}:{name}", str(path.parents[len(parts) - 1])


def _result(summary: Summary, folder: Path | None) -> CampaignResult:
    findings = tuple(
        Finding(
            found.id,
            found.compiler,
            str(found.kind),
            found.component,
            record.status,
            found.judgement.message,
            record.fails_job(summary.policy),
            title_of(found),
            str(rank_of(found)),
            found.before,
            found.after,
            found.script,
            tuple(record.found_by),
        )
        for found, record in ((record.finding, record) for record in summary.records)
    )
    return CampaignResult(
        summary.seed or 0, summary.exit_status, summary.this_run.verdicts(), findings, folder, tuple(summary.gaps)
    )
