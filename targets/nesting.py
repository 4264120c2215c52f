"""Python's limits on nesting, which a program within qfuzz's own limits can exceed once it is source."""

from __future__ import annotations

import itertools
import re

from qfuzz.targets.compiler import Declined

MOST_BRACKETS = 180  # Python's parser takes 200


def shallow(source: str) -> str:
    """The source, if Python can parse its brackets. Raises `Declined`."""
    if source.count("(") + source.count("[") > MOST_BRACKETS:
        steps = (1 if bracket in "([" else -1 for bracket in re.findall(r"[][()]", source))
        if max(itertools.accumulate(steps)) > MOST_BRACKETS:
            raise Declined("the program is nested too deeply to be written as Python")
    return source
