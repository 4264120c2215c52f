"""Fails while the bug that repro.py shows is there."""

import subprocess
import sys
from pathlib import Path


def test_basistranslator_invalid_output():
    script = Path(__file__).with_name("repro.py")
    result = subprocess.run([sys.executable, script], capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
