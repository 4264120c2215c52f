"""Runs the real `qfuzz` command."""

import importlib.util
import json
import subprocess
import sys
from pathlib import Path

COMMAND = [sys.executable, "-m", "qfuzz"]


def qfuzz(*arguments, cwd=None):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, text=True, cwd=cwd, timeout=600, check=False
    )


def tool(name):
    """A module of tools/, which is no package."""
    spec = importlib.util.spec_from_file_location(name, Path(__file__).parents[2] / "tools" / f"{name}.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


def qfuzz_json(*arguments, cwd=None):
    result = qfuzz(*arguments, "--json", cwd=cwd)
    assert result.stdout, result.stderr
    return json.loads(result.stdout)
