"""Runs a campaign for a command: with a display, signals that stop it cleanly, and its totals at the end."""

from __future__ import annotations

import contextlib
import signal
from collections.abc import Sequence

from qfuzz.campaign.coordinator import Campaign
from qfuzz.campaign.events import Feed
from qfuzz.campaign.options import RunOptions, unknown_name
from qfuzz.campaign.summary import Summary
from qfuzz.cli.flags import print_json
from qfuzz.oracles.verdict import Kind
from qfuzz.reports.terminal import Display, new_console, print_summary


def parse_fail_on(values: list[str] | None) -> tuple[str, ...]:
    names = tuple(name.strip() for value in values or () for name in value.split(","))
    known = [*Kind, "flaky", "untriaged"]
    for name in names:
        if name not in known:
            raise unknown_name("--fail-on value", name, known, f"use {', '.join(known)}")
    return names


def run_in_terminal(
    options: RunOptions,
    as_json: bool,
    feeds: Sequence[Feed] = (),
    *,
    generate: bool = True,
    started: float | None = None,
) -> Summary:
    console = new_console(stderr=as_json)
    with contextlib.closing(Display(console)) as display:
        campaign = Campaign(options, display, feeds, generate=generate, started=started)
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) is not signal.SIG_IGN or number != signal.SIGHUP:  # nohup is respected
                signal.signal(number, lambda *_: campaign.stop())
        summary = campaign.run()
    if as_json:
        print_json(summary.as_json())
    else:
        print_summary(console, summary)
    if not summary.checked_anything:
        new_console(stderr=True).print(
            "qfuzz: nothing was checked; allow more time, or choose other passes", soft_wrap=True
        )
    return summary
