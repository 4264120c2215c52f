"""The geometry of the chart of findings over time."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from qfuzz.store.records import Record

WIDTH, HEIGHT = 560, 210
LEFT, RIGHT, TOP, BOTTOM = 36, 540, 10, 184
_UNITS = (("hours", 3600), ("minutes", 60), ("seconds", 1))


@dataclass(frozen=True)
class Line:
    compiler: str
    path: str
    points: list[tuple[float, float, Record]]


@dataclass(frozen=True)
class Chart:
    """A tick is its place and its label."""

    unit: str
    lines: list[Line]
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]


def _round_step(span: float, most_steps: int) -> float:
    power = 10.0 ** math.floor(math.log10(span / most_steps))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power * most_steps >= span)


def findings_over_time(records: Sequence[Record], cpu_seconds: float) -> Chart | None:
    """A line for each compiler, over CPU time, which does not count the pauses between runs."""
    found: defaultdict[str, list[Record]] = defaultdict(list)
    for record in sorted(records, key=lambda record: record.found_after):
        if record.status != "untriaged":
            found[record.finding.compiler].append(record)
    if not found:
        return None
    end = max(1.0, cpu_seconds, *(own[-1].found_after for own in found.values()))
    unit, size = next((unit for unit in _UNITS if end >= 3 * unit[1]), _UNITS[-1])
    most = max(map(len, found.values()))
    x_step, y_step = _round_step(end / size, 7) * size, max(1, round(_round_step(most, 5)))
    top = math.ceil(most / y_step) * y_step

    def x(seconds: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * seconds / end, 1)

    def y(count: int) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * count / top, 1)

    lines = []
    for compiler, own in sorted(found.items()):
        points = [(x(record.found_after), y(count), record) for count, record in enumerate(own, start=1)]
        steps = "".join(f"H{across}V{up}" for across, up, _ in points)
        lines.append(Line(compiler, f"M{LEFT} {BOTTOM}{steps}H{RIGHT}", points))
    x_ticks = [(x(step * x_step), f"{step * x_step / size:g}") for step in range(int(end / x_step) + 1)]
    return Chart(unit, lines, x_ticks, [(y(count), f"{count:,}") for count in range(0, top + 1, y_step)])
