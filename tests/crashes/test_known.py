"""The shipped list of upstream bugs holds together, and is the default baseline."""

import json
import shutil
import tomllib
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

from qfuzz.crashes.baseline import KNOWN, choose_baseline, read_baseline, write_baseline
from qfuzz.crashes.triage.replay import Replayed, replay
from qfuzz.targets.quality.claims import TIMING_PREFIX, is_quality_check
from qfuzz.targets.registry import DEFAULT_TARGETS
from qfuzz.targets.request import TargetRequest, open_target
from support.command import qfuzz, tool

known_bugs = tool("known_bugs")
ROOT = Path(__file__).parents[2]
ENTRIES = choose_baseline(None).entries
BUGS = {name: entry for name, entry in ENTRIES.items() if not entry.duplicate_of}
# The oldest release that the list is kept for. It is fetched if another one is installed.
RELEASES = {name: choose_baseline(None).accepted_on(name)[0].version for name in DEFAULT_TARGETS}
QISKIT = f"qiskit=={RELEASES['qiskit']}"
DEPEND_ON_THE_PROCESSOR = {"92865841"}


def test_each_bug_has_a_title_and_a_script_and_nothing_else_is_kept():
    scripts = {path.stem.rpartition("-")[2]: path for path in KNOWN.parent.glob("*/*") if path.name != "__pycache__"}
    assert scripts.keys() == BUGS.keys()
    for name, entry in BUGS.items():
        assert entry.note
        assert scripts[name].parent.name == entry.finding.compiler
        assert "qfuzz" not in scripts[name].read_text()


def test_the_list_is_up_to_date():
    assert KNOWN.with_name("README.md").read_text() == known_bugs.readme(), "run `make docs`"


def test_each_duplicate_names_a_bug_of_its_compiler():
    for name, entry in ENTRIES.items():
        assert BUGS[entry.duplicate_of or name].finding.compiler == entry.finding.compiler


def test_cirq_is_accepted_on_the_current_release_of_each_python():
    for entry in choose_baseline(None).of("cirq"):
        accepted = [build.version for build in entry.builds if build.published]
        assert accepted == [version for version in ("1.7.0", "1.8.0") if entry.covers(version)]


def lost_phases(out, *flags):
    narrow = "--target", QISKIT, "--pass", "Optimize1qGates", "--generator", "grammar", "--programs", 12
    result = qfuzz("run", *narrow, "--seed", 1, "--deterministic", "--jobs", 1, "--out", out, "--json", *flags)
    findings = json.loads(result.stdout)["findings"]
    return {finding["id"]: finding["status"] for finding in findings if finding["kind"] == "global-phase"}


def test_a_run_tells_known_bugs_from_new_ones_unless_it_is_told_not_to(tmp_path):
    known = lost_phases(tmp_path / "default")
    assert set(known.values()) == {"known"}
    assert lost_phases(tmp_path / "none", "--baseline", "none") == dict.fromkeys(known, "new")
    (identity, *_), status = known, partial(qfuzz, "status", "--out", tmp_path / "default")
    assert "qfuzz status --all" in status().stdout
    assert f"{identity}  known" not in status().stdout
    assert f"{identity}  known" in status("--all").stdout
    assert "known as" in qfuzz("show", next(iter(known)), "--out", tmp_path / "default").stdout


def test_a_new_finding_is_shown_with_the_known_bugs_of_its_pass(tmp_path):
    bug = next(entry for entry in BUGS.values() if entry.finding.component == "Optimize1qGates")
    write_baseline(tmp_path / "known.toml", [replace(bug, finding=replace(bug.finding, id="0123abcd"))])
    new = lost_phases(tmp_path / "out", "--baseline", tmp_path / "known.toml")
    assert set(new.values()) == {"new"}
    assert f"0123abcd  {bug.note}" in qfuzz("show", next(iter(new)), "--out", tmp_path / "out").stdout


def replay_patiently(target, finding):
    """Some bugs depend on the order of a hash table, and do not show in every process."""
    for _ in range(10):
        if (outcome := replay(target, finding, 30)).result is not Replayed.FIXED:
            break
    return outcome


@pytest.mark.parametrize("compiler", DEFAULT_TARGETS)
def test_every_listed_case_still_fails_on_its_release(compiler):
    """Hangs are left out, since each takes its whole time limit, and so is all else that is timed."""
    findings = [
        entry.finding
        for entry in choose_baseline(None).of(compiler)
        if entry.covers(RELEASES[compiler]) and entry.finding.kind != "hang"
        if not is_quality_check(entry.finding.case.settings, TIMING_PREFIX)
        if (entry.duplicate_of or entry.finding.id) not in DEPEND_ON_THE_PROCESSOR
    ]
    with open_target(TargetRequest(f"{compiler}=={RELEASES[compiler]}")) as target:
        results = {finding.id: replay_patiently(target, finding) for finding in findings}
    assert len(results) > 100
    assert {name: one for name, one in results.items() if one.result is not Replayed.STILL_FAILS} == {}


def test_one_command_replays_the_list():
    result = qfuzz("replay", "--known", "f1085795", "3bd5d3ee", "--target", QISKIT)
    assert result.returncode == 1
    assert result.stdout.endswith("still fails: 2; fixed: 0; could not run: 0\n")
    assert qfuzz("replay", "--known", "--from", KNOWN).returncode == 2


def test_a_listed_bug_is_exported_without_a_campaign(tmp_path):
    result = qfuzz("export", "f1085795", "--known", "--to", "bug", "--target", QISKIT, cwd=tmp_path)
    assert result.returncode == 0, result
    written = {str(path.relative_to(tmp_path)) for path in tmp_path.rglob("*.*")}
    assert written == {"bug/repro.py", "bug/report.md", "bug/input.qasm", "bug/test_f1085795.py"}


def test_a_finding_is_listed_with_one_command_and_its_script_is_written_again_with_another(tmp_path, monkeypatch):
    identity = next(iter(lost_phases(tmp_path / "out", "--baseline", "none")))
    baseline = tmp_path / "baseline.toml"
    write_baseline(baseline, [])
    shutil.copy(KNOWN.with_name("README.md"), tmp_path)
    (tmp_path / "qiskit").mkdir()
    monkeypatch.setattr(known_bugs, "KNOWN", baseline)
    monkeypatch.setitem(known_bugs.OLDER_RELEASES, "qiskit", "")
    known_bugs.add([identity], tmp_path / "out", title="A phase | is lost")
    entry = read_baseline(baseline).entries[identity]
    assert (entry.note, entry.versions) == ("A phase | is lost", f">={RELEASES['qiskit']}")
    script = tmp_path / f"qiskit/a-phase-is-lost-{identity}.py"
    assert f"| [A phase \\| is lost](qiskit/{script.name}) | global-phase |" in (tmp_path / "README.md").read_text()
    written = script.read_text()
    script.write_text("")
    known_bugs.script([identity])
    assert script.read_text() == written


def test_each_arguable_finding_is_listed_and_stays_known():
    named = [name for names in tomllib.loads(known_bugs.ARGUABLE.read_text()).values() for name in names]
    assert len(named) == len(set(named))
    assert set(named) <= ENTRIES.keys()


def test_the_readme_gives_the_count():
    bugs = known_bugs.counted_bugs(choose_baseline(None))
    silent = sum(entry.finding.kind in ("miscompile", "roundtrip", "distribution") for entry in bugs)
    text = " ".join((ROOT / "README.md").read_text().split())
    assert f"[{len(bugs)} bugs]" in text
    assert f"{silent} are silent" in text
