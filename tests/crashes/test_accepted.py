"""The builds that a baseline was accepted on, and how `qfuzz baseline` treats the user's file."""

import functools
from dataclasses import replace

import pytest

from qfuzz.campaign.acceptance import Acceptance
from qfuzz.campaign.finding_index import FindingIndex
from qfuzz.cli.baseline import baseline as update
from qfuzz.crashes.accepted import DefaultReference, default_reference
from qfuzz.crashes.baseline import Baseline, Entry, read_baseline, write_baseline
from qfuzz.program.errors import UsageError
from qfuzz.program.form import Program
from qfuzz.store.database import Store
from qfuzz.targets.builds import Build, encode_build
from qfuzz.targets.request import TargetRequest
from support.planted import case_of, gates, triaged

RELEASE, NEXT = Build("qiskit", "2.5.0", "aa", True), Build("qiskit", "2.6.0", "bb", True)
EDITED, EDITED_AGAIN = Build("qiskit", "2.5.0", "cc"), Build("qiskit", "2.5.0", "dd")
OWN, OWN_EDITED = Build("qiskit", "2.5.0+own1", "ee"), Build("qiskit", "2.5.0+own2", "ff")


@functools.cache
def finding():
    return replace(triaged(case_of(Program.of(1, gates("s 0")), "RaisesNastily")), version="2.5.0")


def accepted_on(*builds, versions=""):
    return Baseline({finding().id: Entry(finding(), versions, accepted_on=builds)})


@pytest.mark.parametrize(
    ("accepted", "tested", "target"),
    [
        ([], RELEASE, ""),
        ([], EDITED, "qiskit==2.5.0"),
        ([RELEASE], NEXT, "qiskit==2.5.0"),
        ([NEXT], RELEASE, "qiskit==2.6.0"),
        ([RELEASE, NEXT], RELEASE, ""),
        ([RELEASE, NEXT], NEXT, ""),
        ([RELEASE, NEXT], EDITED, "qiskit==2.5.0"),
        ([RELEASE, NEXT], Build("qiskit", "2.7.0.dev0", "gg"), "qiskit==2.6.0"),
        ([RELEASE, EDITED], EDITED, ""),
        ([RELEASE, EDITED], EDITED_AGAIN, "qiskit==2.5.0"),
        ([RELEASE], OWN, ""),
        ([OWN], OWN, ""),
        ([RELEASE], Build("tket", "2.5.0", "hh"), ""),
    ],
)
def test_the_default_reference(accepted, tested, target):
    assert default_reference(accepted_on(*accepted), tested) == DefaultReference(target)


@pytest.mark.parametrize(("accepted", "tested"), [([EDITED], EDITED_AGAIN), ([RELEASE, OWN], OWN_EDITED)])
def test_an_unpublished_build_is_never_fetched(accepted, tested):
    reference = default_reference(accepted_on(*accepted), tested)
    assert reference.target == "" and "--reference qiskit@" in reference.missing


def test_a_baseline_that_expects_nothing_of_a_version_needs_no_reference():
    assert default_reference(accepted_on(RELEASE, versions="<2.6"), NEXT) == DefaultReference()


@pytest.fixture
def accept(tmp_path):
    def accept(build, identity="a"):
        out = tmp_path / f"{build.digest}-{identity}"
        with Store(out, create=True) as store:
            seen = replace(finding(), id=identity, version=build.version)
            FindingIndex(store, Acceptance(Baseline())).file(seen, TargetRequest("qiskit"), 0.0)
            store.put("builds", {build.key: encode_build(build)})
        update(tmp_path / "known.toml", out=out)
        return read_baseline(tmp_path / "known.toml")

    return accept


def test_an_entry_moves_on_to_the_builds_that_show_it(accept):
    assert accept(RELEASE).accepted_on("qiskit") == [RELEASE]
    assert accept(EDITED).accepted_on("qiskit") == [RELEASE, EDITED]
    assert accept(EDITED_AGAIN).accepted_on("qiskit") == [RELEASE, EDITED_AGAIN]
    assert accept(NEXT, "b").entries["a"].builds == (RELEASE, EDITED_AGAIN)


def test_format_1_is_accepted_on_the_release_that_it_was_seen_in(tmp_path, accept):
    path = tmp_path / "known.toml"
    write_baseline(path, [Entry(replace(finding(), id="a"))])
    path.write_text(path.read_text().replace("format = 2", "format = 1"))
    assert read_baseline(path).accepted_on("qiskit") == [replace(RELEASE, digest="")]
    accept(RELEASE)
    assert path.read_text().startswith("format = 1")
    assert accept(NEXT).accepted_on("qiskit") == [replace(RELEASE, digest=""), NEXT]
    assert path.read_text().startswith("format = 2")


def test_an_update_keeps_the_link_the_comments_and_the_neighbours(tmp_path, accept):
    accept(RELEASE, "b")
    link, path = tmp_path / "known.toml", tmp_path / "real.toml"
    text = (
        link.read_text().replace("[[finding]]", "# ask Kim\n[[finding]]").replace('link = ""', "link = ''  # none yet")
    )
    path.write_text(f"# ours\n{text}# the end")
    link.unlink()
    link.symlink_to(path)
    (tmp_path / "known.toml.new").write_text("a draft")
    before = path.read_text()
    assert list(accept(RELEASE, "a").entries) == ["b", "a"]
    assert path.read_text().startswith(before)
    assert accept(NEXT, "b").entries["b"].builds == (RELEASE, NEXT)
    assert all(words in path.read_text() for words in ("# ours", "# ask Kim\n[[", "link = ''  # none yet", "# the end"))
    assert link.is_symlink() and (tmp_path / "known.toml.new").read_text() == "a draft"


@pytest.mark.parametrize("text", ["[project]\nname = 'mine'\n", "# notes\n", "Dear Kim,", "format = 1\nmine = 2\n"])
def test_a_file_that_is_no_baseline_is_left_alone(tmp_path, accept, text):
    (tmp_path / "known.toml").write_text(text)
    with pytest.raises(UsageError):
        accept(RELEASE)
    assert (tmp_path / "known.toml").read_text() == text


def test_an_unknown_compiler_is_named(tmp_path, capsys):
    write_baseline(tmp_path / "known.toml", [Entry(replace(finding(), compiler="qiskt"))])
    assert len(read_baseline(tmp_path / "known.toml").entries) == 1
    assert "unknown compiler 'qiskt', whose entries go unused; did you mean 'qiskit'?" in capsys.readouterr().err


def test_a_shipped_form_outside_its_range_is_not_accepted():
    form = replace(finding(), id="0000form")
    bug = Entry(finding(), "<2.5.0")
    baseline = Baseline({finding().id: bug, form.id: Entry(form, "<2.5.0", duplicate_of=finding().id)})
    assert not Acceptance(baseline, is_shipped=True).accepts(form, None, RELEASE)
