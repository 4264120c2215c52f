"""Where the decoupling passes document their pulses. Reproducers carry copies of these functions."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np

from qfuzz.targets.host.effects import undone, unequal
from qfuzz.targets.qiskit.hosted.conformance import leaves
from qfuzz.targets.qiskit.hosted.timing import duration_of


def timeline(circuit: Any, target: Any) -> list[list[tuple[int, int, str]]]:
    """The start, end and name of each operation on each qubit of a padded circuit."""
    lines: list[list[tuple[int, int, str]]] = [[] for _ in circuit.qubits]
    for item, qubits in leaves(circuit):
        for line in (lines[qubit] for qubit in qubits):
            start = line[-1][1] if line else 0
            line.append((start, start + duration_of(item, qubits, target), item.name))
    return lines


def spans_in(witness: Any, target: Any) -> list[tuple[int, int, str, tuple[int, ...]]]:
    rows = witness.starts
    timed = ((at, node.op if node.name == "delay" else node, qubits) for node, qubits, at in rows)
    return sorted((at, at + duration_of(op, qubits, target), op.name, qubits) for at, op, qubits in timed)


def idle_windows(spans: Sequence[Any], qubit: int, skip_reset: bool) -> Iterator[tuple[int, int, bool]]:
    """The start and end of each, and whether it may get pulses."""
    finish = max([end for _, end, _, _ in spans], default=0)
    busy = [span[:3] for span in spans if qubit in span[3] and span[2] != "delay"]
    for (_, start, name), (end, _, _) in zip([(0, 0, "reset"), *busy], [*busy, (finish, finish, "")]):
        if end > start:
            yield start, end, not (skip_reset and name == "reset")


def pulses_in(line: Sequence[Any], start: int, end: int) -> list[Any]:
    return [span for span in line if start <= span[0] < span[1] <= end and span[2] != "delay"]


def misplaced_pulses(
    compiled: Any,
    witness: Any,
    target: Any,
    sequence: Sequence[Any],
    spacing: Sequence[float] | None = None,
    qubits: Collection[int] | None = None,
    skip_reset_qubits: bool = True,
    extra_slack_distribution: str = "middle",
) -> list[str]:
    """Each idle window with room gets the sequence, and each gap its share of the slack, rounded down to the grid."""
    names, spans, grid = [gate.name for gate in sequence], spans_in(witness, target), target.pulse_alignment
    shares = np.array(spacing or [0.5, *[1] * (len(names) - 1), 0.5]) / (1 if spacing else len(names))
    spare = {0, len(names)} if extra_slack_distribution == "edges" else {len(names) // 2, len(names)}
    found = []
    for qubit, line in enumerate(timeline(compiled, target)):
        length = sum(duration_of(gate, (qubit,), target) for gate in sequence)
        for start, end, is_open in idle_windows(spans, qubit, skip_reset_qubits):
            pulses, slack = pulses_in(line, start, end), end - start - length
            is_due = is_open and slack > 0 and (qubits is None or qubit in qubits)
            found += unequal("other pulses", [pulse[2] for pulse in pulses], names * is_due) if slack else []
            if len(pulses) == len(names):
                edges = [start, *(time for pulse in pulses for time in pulse[:2]), end]
                gaps = np.diff(edges)[::2]
                extra = gaps - slack * shares // grid * grid
                is_off = any(one < 0 or (one and place not in spare) for place, one in enumerate(extra))
                found += undone("another spacing", [f"{gaps} on qubit {qubit}"] * is_off)
    return found


def mean_sign(flips: Sequence[float], start: int, end: int) -> float:
    """Of a sign that starts at +1 and flips at these times."""
    lengths = np.diff([start, *sorted(flips), end])
    return float(lengths[::2].sum() - lengths[1::2].sum()) / (end - start)


def joint_idling(windows: Sequence[Any], links: Collection[Any]) -> list[tuple[int, int, frozenset[int]]]:
    """The longest times for which a connected group of qubits, and none of its neighbours, is idle."""
    times, pieces = sorted({time for window in windows for time in window[:2]}), []
    began: dict[frozenset[int], int] = {}
    for time in times:
        groups = {frozenset([qubit]) for start, end, qubit in windows if start <= time < end}
        for link in links:
            if len(joined := {group for group in groups if group & link}) == 2:
                groups = groups - joined | {frozenset().union(*joined)}
        pieces += [(began.pop(group), time, group) for group in list(began) if group not in groups]
        began.update({group: time for group in groups if group not in began})
    return pieces


def not_orthogonal(
    compiled: Any, witness: Any, target: Any, min_duration: float | None = None, skip_reset_qubits: bool = True
) -> list[str]:
    """An idle qubit's echo cancels its own phase, that of idle neighbours, and that of a neighbour's CX or ECR."""
    spans, lines, grid = spans_in(witness, target), timeline(compiled, target), target.pulse_alignment
    links = {frozenset(edge) for edge in target.build_coupling_map().get_edges()}
    if min_duration is None:
        lengths = [one.duration for name in ("cx", "cz", "ecr") if name in target for one in target[name].values()]
        min_duration = round(2 * np.ptp(lengths or [0]) / target.dt)
    windows, found = [], []
    for qubit, line in enumerate(lines):
        for start, end, is_open in idle_windows(spans, qubit, skip_reset_qubits):
            if is_open and end - start == min_duration:
                return []  # the documentation does not say on which side this falls
            if is_open and end - start > min_duration:
                windows.append((start, end, qubit))
            else:
                found += undone("pulses where none are due", pulses_in(line, start, end))
    for start, end, group in joint_idling(windows, links):
        flips, blur = {}, {}
        for qubit in group:
            pulse = round(target["x"][qubit,].duration / target.dt)
            most = 2 * (sum(qubit in link for link in links) // 2 + 1)  # pulses, for a colour above its neighbours'
            if pulses := pulses_in(lines[qubit], start, end):
                flips[qubit] = [(first + last) / 2 for first, last, _ in pulses]
                blur[qubit] = 2 * len(pulses) * (pulse + grid) / (end - start)
            else:
                found += undone("an idle qubit gets no pulses", [qubit] * (end - start > most * pulse))
        for qubit in flips:
            rivals: list[tuple[list[float], float]] = [([], 0.0)]
            rivals += [(flips[one], blur[one]) for one in flips if frozenset([one, qubit]) in links]
            for other in (one for link in links if qubit in link for one in link - group):
                gates = [one[3] for one in spans if one[2] in ("cx", "ecr") and one[0] < end and one[1] > start]
                if len(roles := {pair.index(other) for pair in gates if other in pair}) == 1:
                    echo = [(0.5,), (0.25, 0.75)][roles.pop()]
                    rivals.append(([start + part * (end - start) for part in echo], 0.0))
            overlaps = (abs(mean_sign(flips[qubit] + times, start, end)) - more for times, more in rivals)
            found += undone("sequences are not orthogonal", [qubit] * any(one > blur[qubit] for one in overlaps))
    return found


def stretched(compiled: Any, witness: Any, target: Any) -> list[str]:
    """Padding fills every qubit up to the end of the schedule."""
    finish = max([end for _, end, _, _ in spans_in(witness, target)], default=0)
    ends = (line[-1][1] if line else 0 for line in timeline(compiled, target))
    return undone("a qubit ends at another time", itertools.filterfalse(lambda end: end == finish, ends))
