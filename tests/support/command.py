"""Runs the real `qfuzz` command."""

import json
import subprocess
import sys

COMMAND = [sys.executable, "-m", "qfuzz"]


def qfuzz(*arguments, cwd=None):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, text=True, cwd=cwd, timeout=600, check=False
    )


def qfuzz_json(*arguments, cwd=None):
    result = qfuzz(*arguments, "--json", cwd=cwd)
    assert result.stdout, result.stderr
    return json.loads(result.stdout)
