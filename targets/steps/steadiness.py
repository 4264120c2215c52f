"""The claims that need no contract: a call leaves its input alone, and the same seed gives the same result."""

from __future__ import annotations

from dataclasses import replace

from qfuzz.targets.compiler import Recipe

_RUNS = 4


def steady(recipe: Recipe, fingerprint: str, repeats: bool) -> Recipe:
    """`fingerprint` names a function that gives equal values for the same circuit."""
    source, checks = recipe.source.rstrip("\n"), [f"['changed its input'] * ({fingerprint}(circuit) != given)"]
    if repeats:
        body = "".join(f"    {line}\n" for line in source.splitlines())
        source = f"results = []\nfor _ in range({_RUNS}):\n{body}    results.append({fingerprint}(compiled))"
        checks.append(f"['another result for the same seed'] * (results.count(results[0]) < {_RUNS})")
    problems = " or ".join(filter(None, [recipe.problems, *checks]))
    return replace(recipe, source=f"given = {fingerprint}(circuit)\n{source}\n", problems=problems)
