"""What the campaign benchmarks share."""

from __future__ import annotations

import json
import subprocess
import sys
from typing import Any

QFUZZ = [sys.executable, "-m", "qfuzz"]


def command(*arguments: object) -> list[str]:
    return [*QFUZZ, *map(str, arguments)]


def totals(*arguments: object) -> Any:
    """What a qfuzz command prints with --json."""
    result = subprocess.run(command(*arguments, "--json"), capture_output=True, text=True, check=False)
    if not result.stdout:
        sys.exit(result.stderr)
    return json.loads(result.stdout)
