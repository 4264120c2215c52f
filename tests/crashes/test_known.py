"""The shipped list of upstream bugs holds together, and is the default baseline."""

import json
import re
from dataclasses import replace
from pathlib import Path

from qfuzz.crashes.baseline import KNOWN, choose_baseline, write_baseline
from support.command import qfuzz

ENTRIES = choose_baseline(None).entries
BUGS = {name: entry for name, entry in ENTRIES.items() if not entry.duplicate_of}


def test_each_bug_has_a_title_an_export_and_a_row():
    folders = {path.stem.removeprefix("test_"): path.parent for path in KNOWN.parent.glob("*/*/test_*.py")}
    assert folders.keys() == BUGS.keys()
    page = (KNOWN.parent / "README.md").read_text()
    rows = dict(re.findall(r"\]\((\w+/[\w-]+)/report\.md\) (.*)", page))
    assert len(rows) == len(BUGS)
    for name, entry in BUGS.items():
        row = rows[folders[name].relative_to(KNOWN.parent).as_posix()]
        assert entry.note
        assert f"| {entry.finding.kind} | {entry.versions.removeprefix('>=').replace(',<', ', fixed in ')} |" in row
        assert (entry.link or "no report found") in row
        assert "qfuzz" not in (folders[name] / "repro.py").read_text()


def test_each_duplicate_names_a_bug_of_its_compiler():
    for name, entry in ENTRIES.items():
        assert BUGS[entry.duplicate_of or name].finding.compiler == entry.finding.compiler


def test_cirq_is_accepted_on_the_current_release_of_each_python():
    for entry in choose_baseline(None).of("cirq"):
        accepted = [build.version for build in entry.builds if build.published]
        assert accepted == [version for version in ("1.7.0", "1.8.0") if entry.covers(version)]


def lost_phases(out, *flags):
    narrow = "--target", "qiskit", "--pass", "Optimize1qGates", "--generator", "grammar", "--programs", 150
    result = qfuzz("run", *narrow, "--seed", 1, "--deterministic", "--jobs", 1, "--out", out, "--json", *flags)
    findings = json.loads(result.stdout)["findings"]
    return {finding["id"]: finding["status"] for finding in findings if finding["kind"] == "global-phase"}


def test_a_run_tells_known_bugs_from_new_ones_unless_it_is_told_not_to(tmp_path):
    known = lost_phases(tmp_path / "default")
    assert set(known.values()) == {"known"}
    assert lost_phases(tmp_path / "none", "--baseline", "none") == dict.fromkeys(known, "new")
    assert "known as" in qfuzz("show", next(iter(known)), "--out", tmp_path / "default").stdout


def test_a_new_finding_is_shown_with_the_known_bugs_of_its_pass(tmp_path):
    bug = next(entry for entry in BUGS.values() if entry.finding.component == "Optimize1qGates")
    write_baseline(tmp_path / "known.toml", [replace(bug, finding=replace(bug.finding, id="0123abcd"))])
    new = lost_phases(tmp_path / "out", "--baseline", tmp_path / "known.toml")
    assert set(new.values()) == {"new"}
    assert f"0123abcd  {bug.note}" in qfuzz("show", next(iter(new)), "--out", tmp_path / "out").stdout


def test_one_command_replays_the_list():
    names = [name for name, entry in BUGS.items() if entry.finding.kind == "miscompile"][:2]
    result = qfuzz("replay", "--known", *names)
    assert [line.split()[0] for line in result.stdout.splitlines()[:2]] == names
    assert re.search(r"still fails: \d; fixed: \d; could not run: 0", result.stdout)
    assert qfuzz("replay", "--known", "--from", KNOWN).returncode == 2


def test_the_readme_gives_the_count():
    silent = sum(entry.finding.kind in ("miscompile", "roundtrip", "distribution") for entry in BUGS.values())
    text = " ".join((Path(__file__).parents[2] / "README.md").read_text().split())
    assert f"[{len(BUGS)} bugs]" in text
    assert f"{silent} are silent" in text
