"""Runs the commands of the README and the guides, in their order, with budgets that a test can afford."""

import json
import re
import shlex
from pathlib import Path

import pytest

from support.command import qfuzz, tool

ROOT = Path(__file__).parent.parent
GUIDES = ["README.md", "docs/campaigns.md", "docs/findings.md", "docs/nightly.md", "docs/own-compiler.md"]
NOTHING_NEW, NEW_FINDING, BAD_USAGE, INCONCLUSIVE = range(4)
PLANTED = re.search(r"```python\n(.*?)```", (ROOT / "docs/own-compiler.md").read_text(), re.DOTALL)[1]


def affordable(arguments):
    """A few programs through the guide's faulty pass, so that there is a finding."""
    if arguments[0] in ("run", "regress"):
        at = arguments.index("--time")
        arguments[at : at + 2] = ["--programs", "150" if arguments[0] == "run" else "10", "--seed", "1", "--jobs", "1"]
        if "--pass" not in arguments:
            arguments += ["--pass", "mypass:CancelPairs" if arguments[0] == "run" else "RemoveBarriers"]
    if arguments[0] == "run":
        arguments += ["--deterministic", "--generator", "peephole"]
    return arguments


@pytest.mark.parametrize("guide", GUIDES)
def test_a_guides_commands_run(guide, tmp_path):
    (tmp_path / "mypass.py").write_text(PLANTED)
    lines = re.findall(r"^\$ qfuzz (.*)", (ROOT / guide).read_text(), re.MULTILINE)
    commands = [shlex.split(line, comments=True) for line in lines]
    assert commands
    if not any(arguments[0] == "run" for arguments in commands):
        commands.insert(0, ["run", "--time", "1m"])
    for arguments in map(affordable, commands):
        if "ID" in arguments:
            findings = json.loads(qfuzz("status", "--json", cwd=tmp_path).stdout)["findings"]
            arguments[arguments.index("ID")] = findings[0]["id"]
        result = qfuzz(*arguments, cwd=tmp_path)
        accepted = "qfuzz-baseline.toml" in arguments
        assert result.returncode != INCONCLUSIVE, ("the budget is too small for a verdict", arguments, result)
        expected = NEW_FINDING if arguments[0] in ("run", "replay") and not accepted else NOTHING_NEW
        assert result.returncode == expected, (arguments, result)
        for release in (word.partition("==")[2] for word in arguments):
            assert release in result.stdout


def test_the_guide_explains_each_exit_status_of_the_help():
    guide = (ROOT / "docs/campaigns.md").read_text().partition("## Exit status")[2].partition("\n## ")[0]
    in_help = re.findall(r"\d", re.search(r"Exit status:[^.]*", qfuzz("--help").stdout)[0])
    assert re.findall(r"^\| (\d) \|", guide, re.MULTILINE) == in_help
    assert in_help == [str(status) for status in (NOTHING_NEW, NEW_FINDING, BAD_USAGE, INCONCLUSIVE)]


def test_the_command_reference_is_up_to_date():
    assert (ROOT / "docs/commands.md").read_text() == tool("command_reference").reference(), "run `make docs`"


@pytest.mark.parametrize(
    "page", ["README.md", "crashes/known/README.md", *(f"docs/{path.name}" for path in sorted(ROOT.glob("docs/*.md")))]
)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", (ROOT / page).read_text(), flags=re.DOTALL)
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [link for link in links if not (ROOT / page).parent.joinpath(link).exists()] == []
