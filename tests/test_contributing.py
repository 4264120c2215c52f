"""Builds the toy compiler of CONTRIBUTING.md from the guide's own text, and runs the guide's commands on it."""

import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from support.command import qfuzz, qfuzz_json

ROOT = Path(__file__).parents[1]
GUIDE = (ROOT / "CONTRIBUTING.md").read_text(encoding="utf-8")
SECTION = GUIDE.partition("## Adding a compiler")[2]
BLOCKS = re.findall(r"(.*?)```\w+\n(.*?)```", SECTION, re.DOTALL)  # each with the prose before it
FILES = {named[0]: code for prose, code in BLOCKS if (named := re.findall(r"`([\w/]+\.(?:py|toml))`", prose))}


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """The guide's files, with the metadata that installing them would leave."""
    project = tomllib.loads(FILES["pyproject.toml"])["project"]
    ((name, place),) = project["entry-points"]["qfuzz.targets"].items()
    installed = {
        "toycc.dist-info/METADATA": f"Name: {project['name']}\nVersion: {project['version']}\n",
        "toycc.dist-info/entry_points.txt": f"[qfuzz.targets]\n{name} = {place}\n",
    }
    for path, text in (FILES | installed).items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(text, encoding="utf-8")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    return tmp_path


def python(*arguments):
    return subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, timeout=300)


def test_one_folder_gives_a_reduced_and_exported_finding(toy):
    run, export, generate = map(shlex.split, re.findall(r"^\$ qfuzz (.*)", SECTION, re.MULTILINE))
    result = qfuzz(*run)
    assert result.returncode == 1, result
    (finding,) = qfuzz_json("status")["findings"]
    assert (finding["kind"], finding["component"]) == ("miscompile", "cancel_pairs")
    assert qfuzz(*(finding["id"] if word == "ID" else word for word in export)).returncode == 0
    (script,) = toy.glob("bug/**/repro.py")
    assert "circuit = [('s', 0), ('s', 0)]" in script.read_text() and "import qfuzz" not in script.read_text()
    assert python(script).returncode == 1
    (toy / "toycc.py").write_text(FILES["toycc.py"].replace("== [gate]", '== [gate] and gate[0] != "s"'))
    assert python(script).returncode == 0
    assert qfuzz(*generate).returncode == 0 and len(list(toy.glob("programs/*.py"))) == 3
    (row,) = (row for row in qfuzz_json("list", "targets") if row["name"] == "toy")
    assert row["where"] == "installed" and "own passes" in row["lacks"]


def test_one_entry_adds_a_pass_and_the_contract_suite_wants_it(toy):
    before = python("-m", "pytest", "-q", "test_toy.py", "-k", "has_a_reason")
    assert before.returncode == 1 and "drop_leading_phases" in before.stdout
    (entry,) = (code for _, code in BLOCKS if code.startswith("Entry("))
    compiler = toy / "toy_target/compiler.py"
    compiler.write_text(compiler.read_text().replace("# The next pass goes here.", entry))
    after = python("-m", "pytest", "-q", "test_toy.py")
    assert after.returncode == 0, after.stdout


def test_the_paths_in_the_guide_exist():
    links = re.findall(r"\]\(([^)#]+)", GUIDE)
    paths = re.findall(r"`((?:program|targets|oracles|crashes|tests|pyzx|tket)/[\w/.]*)`", GUIDE)
    assert [
        path for path in links + paths if not any((ROOT / within / path).exists() for within in ("", "targets"))
    ] == []
