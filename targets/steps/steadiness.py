"""The claims that need no contract: a call leaves its input alone, and the same seed gives the same result."""

from __future__ import annotations

import textwrap
from dataclasses import replace

from qfuzz.targets.compiler import Recipe

UNSTEADY = "another result for the same seed"
_RUNS = 4
_TRACED = """\
runs = []
def snapshot(name, circuit, *places, decided_by=None, **more):
    runs[-1].append((decided_by or name, {fingerprint}(circuit)))
for _ in range({runs}):
    runs.append([])
{body}
unsteady = next((seen[0][0] for seen in zip(*runs) if seen.count(seen[0]) < len(seen)), None)"""


def steady(recipe: Recipe, fingerprint: str, repeats: bool) -> Recipe:
    """`fingerprint` names a function that gives equal values for the same circuit."""
    source, checks = recipe.source.rstrip("\n"), [f"['changed its input'] * ({fingerprint}(circuit) != given)"]
    if repeats:
        body = "".join(f"    {line}\n" for line in source.splitlines())
        source = f"results = []\nfor _ in range({_RUNS}):\n{body}    results.append({fingerprint}(compiled))"
        checks.append(f"[{UNSTEADY!r}] * (results.count(results[0]) < {_RUNS})")
    problems = " or ".join(filter(None, [recipe.problems, *checks]))
    return replace(recipe, source=f"given = {fingerprint}(circuit)\n{source}\n", problems=problems)


def traced_repeatedly(source: str, fingerprint: str) -> str:
    """From a traced recipe, source that leaves in `unsteady` the first inner pass whose results differ."""
    return _TRACED.format(fingerprint=fingerprint, runs=3 * _RUNS, body=textwrap.indent(source, "    "))
