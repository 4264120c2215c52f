from dataclasses import replace
from pathlib import Path

from qfuzz.crashes.reproducer.evidence import LONGEST_DRAWING, drawing
from qfuzz.reports.finding_view import MOST_LINES, describe_record
from support.planted import planted_target


def test_a_long_drawing_is_cut_in_the_terminal_and_says_so(results):
    record, lines = results.records[0], [f"CX q[0], q[{number}];" for number in range(1, 1000)]
    long = replace(record, finding=replace(record.finding, after="\n".join(lines)))
    shown = describe_record(long, Path("qfuzz-out"))
    assert f"  {lines[MOST_LINES - 1]}\n  …\n" in shown and lines[MOST_LINES] not in shown


def test_a_drawing_that_is_too_long_to_store_does_not_pass_for_a_whole_one():
    whole, cut = (drawing(planted_target(), f"text = 'x' * {LONGEST_DRAWING + more}", "text") for more in (0, 1))
    assert (whole, cut) == ("x" * LONGEST_DRAWING, "x" * LONGEST_DRAWING + "…")
