import re
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_a_plain_install_has_all_that_the_public_names_need():
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert any(need.startswith("hypothesis") for need in needs)
    subprocess.run([sys.executable, "-c", "from qfuzz import *"], check=True)


def test_nothing_installs_qfuzz_by_name():
    """The name on a package index is not this project's."""
    folders = ("docs", "fuzz", "program", "generators", "targets", "oracles", "crashes", "transforms", "benchmarks")
    files = [ROOT / "README.md", *(path for folder in folders for path in (ROOT / folder).rglob("*"))]
    by_name = re.compile(r"""\b(pip|pipx|uv tool) install( -\S+)* ['"]?qfuzz(?![/\w-]|(\[\w+\])? @)|uvx qfuzz""")
    texts = (path for path in files if path.suffix in (".md", ".py", ".yml", ".j2"))
    assert [str(path) for path in texts if by_name.search(path.read_text())] == []
