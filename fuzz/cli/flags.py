"""The options that several commands share."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

Out = Annotated[Path, Option("--out", metavar="DIR", help="The campaign's folder.")]
Json = Annotated[bool, Option("--json", help="Print one JSON value, and nothing else.")]
FindingId = Annotated[str, Argument(metavar="ID", help="A finding's id, or the start of one.")]
Targets = Annotated[
    list[str] | None,
    Option(
        "--target", metavar="T", help="qiskit, tket or cirq; qiskit==2.5.0; qiskit@PYTHON; pyzx; 'cmd:mycc {in} {out}'."
    ),
]
OneTarget = Annotated[str | None, Option("--target", metavar="T", help="Another release or interpreter to use.")]
Passes = Annotated[
    list[str] | None,
    Option("--pass", metavar="P", help="Test only this pass or category; module:Name is your own. May be repeated."),
]
Generators = Annotated[list[str] | None, Option("--generator", metavar="G", help="Use only this one. May be repeated.")]
Programs = Annotated[int | None, Option(min=1, help="Stop after this many programs.")]
Seed = Annotated[int | None, Option(help="By default a random one, or the campaign's own.")]
Jobs = Annotated[
    int | None, Option(min=1, help="Worker processes; by default as many as the cores and the memory allow.")
]
Timeout = Annotated[str, Option(metavar="DURATION", help="The CPU time after which a compilation is a hang.")]
BaselineFile = Annotated[
    str | None,
    Option(
        "--baseline", metavar="FILE|none", help="Findings that do not fail the run; by default the known upstream bugs."
    ),
]
RunTimeout = Annotated[
    str | None,
    Option(
        "--timeout",
        metavar="DURATION",
        help="The CPU time after which a compilation is a hang; by default 30s, or less in a short run.",
    ),
]
CpuTime = Annotated[
    str | None, Option(metavar="DURATION", help="Stop after this much CPU time of all processes together.")
]
Allow = Annotated[
    list[str] | None,
    Option(
        metavar="WHAT",
        help="A kind of finding, or flaky, untriaged, unsorted, sampled or inconclusive, that is not to fail the job.",
    ),
]
FailOn = Annotated[
    list[str] | None, Option(metavar="WHAT", help="With quality, a worse output or time fails the job too.")
]
Changed = Annotated[
    Path | None, Option(metavar="FILE", help="Spend the budget on the subjects that run this unified diff's code.")
]
References = Annotated[
    list[str] | None,
    Option(
        "--reference",
        metavar="T|none",
        help="Failures that this build has too are known; by default the build that the baseline was accepted on.",
    ),
]
OwnContract = Annotated[
    str | None, Option("--contract", metavar="WORDS", help="What your own pass or compiler promises.")
]
CommandGates = Annotated[str | None, Option("--cmd-gates", metavar="LIST", help="The gates that a cmd: target takes.")]
CommandFeatures = Annotated[
    str | None, Option("--cmd-features", metavar="LIST", help="The features that a cmd: target takes.")
]
CommandQasm = Annotated[
    int | None, Option("--cmd-qasm", min=2, max=3, help="The OpenQASM version that a cmd: target reads.")
]


def duration(text: str | None, flag: str) -> float | None:
    from qfuzz.campaign.options import parse_duration

    return None if text is None else parse_duration(text, flag)


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=1))
