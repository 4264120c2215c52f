"""The language model's line in a campaign's summary."""

from __future__ import annotations

from typing import Any

from qfuzz.llm.records import CRASHES


def summary_line(status: dict[str, Any]) -> str:
    share = "" if status["validity"] is None else f" ({status['validity']:.0%})"
    parts = [f"{status['valid']:,} of {status['replies']:,} replies valid{share}"]
    parts += [f"new programs {status['programs']:,}"]
    parts += [f"on topic {status['on_topic']:,}"] if status["focus"] else []
    parts += [f"tokens {status['tokens']:,}"]
    parts += [f"failed requests {status['failed_requests']:,}"] if status["failed_requests"] else []
    parts += [f"errors that can be no finding {status['crashes']:,} (in {CRASHES})"] if status["crashes"] else []
    line = f"model {status['model'] or 'replay'}: {', '.join(parts)}"
    if status["stopped"]:
        return f"{line}; stopped: {status['stopped']}"
    if status["unavailable"]:
        return f"{line}; the endpoint stopped answering ({status['unavailable']}), and the campaign went on without it"
    return line
