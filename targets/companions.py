"""What goes untested because a package that belongs beside the compiler is not installed."""

from __future__ import annotations

from dataclasses import replace

from qfuzz.targets.target import Target


def untested_line(target: Target) -> str:
    """Names the subjects and what to install for them. It is empty where nothing is lost."""
    compiler, info = target.compiler, target.compiler.info
    missing = [name for name in compiler.companions if name not in info.packages]
    if not missing:
        return ""
    whole = target.compose(replace(info, packages={**info.packages, **dict.fromkeys(missing, "0")}))
    lost = [name for name in whole.subjects if name not in compiler.subjects]
    fix = f"install {' and '.join(missing)} in its environment"
    return f"{compiler.name} {target.version}: not testing {', '.join(lost)}; {fix}" if lost else ""
