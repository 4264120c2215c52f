import difflib
import subprocess
from pathlib import PurePosixPath

import pytest

from qfuzz.changed.diff import Edit, parse_diff, read_diff
from qfuzz.changed.regions import place, regions
from qfuzz.program.errors import UsageError

PLAIN = "--- a/pkg/x.py\n+++ b/pkg/x.py\n@@ -1,4 +1,4 @@ def f():\n one\n\n--- two\n+++ three\n four\n"
SOURCE = '''\
TABLE = {
    "x": 1,
}


def first(a, scale=1):
    """Says what."""
    if a:
        a += 1
        a += 2
    # why
    return max(
        a,
        scale,
    )


def second():
    return TABLE["x"]
'''


def test_lines_of_a_hunk_that_look_like_headers_stay_lines():
    (file,) = parse_diff(PLAIN).files
    assert file.path == PurePosixPath("pkg/x.py")
    assert file.edits == (Edit(3, ("-- two",), ("++ three",), ("one", ""), ("four",), "def f():"),)


@pytest.mark.parametrize(
    "data",
    [
        PLAIN.replace("\n", "\r\n").encode(),
        PLAIN.replace("\n", "\r").encode(),
        PLAIN.encode("utf-8-sig"),
        PLAIN.replace("\n", "\r\n").encode("utf-16"),
        PLAIN.rstrip("\n").encode(),
        (PLAIN + "\\ No newline at end of file\n").encode(),
        PLAIN.replace("x.py\n", "x.py\t2026-01-02 10:00:00 +0100\n").encode(),
        "".join(f"\x1b[1m{line}\x1b[m\n" for line in PLAIN.splitlines()).encode(),
        f"From 12ab\nSubject: Caf\xe9\n\n---\n pkg/x.py | 2 +-\n\n{PLAIN}-- \n2.43.0\n".encode("latin-1"),
    ],
)
def test_a_diff_as_people_save_it(tmp_path, data):
    (tmp_path / "change.diff").write_bytes(data)
    assert read_diff(tmp_path / "change.diff") == parse_diff(PLAIN)


def test_every_kind_of_file_that_git_lists(tmp_path):
    def git(*arguments):
        identity = ["-c", "user.name=a", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false"]
        return subprocess.run(["git", *identity, *arguments], cwd=tmp_path, capture_output=True, text=True, check=True)

    git("init")
    for name in ("old.py", "gone.py", "two words é.py"):
        (tmp_path / name).write_text(f"# {name}\n" * 5)
    git("add", ".")
    git("commit", "-m", "first")
    (tmp_path / "old.py").rename(tmp_path / "moved here.py")
    (tmp_path / "gone.py").unlink()
    (tmp_path / "two words é.py").write_text("# two words é.py\n" * 5 + "x = 1\n")
    (tmp_path / "new.rs").write_text("fn main() {}\n")
    (tmp_path / "picture.png").write_bytes(b"\0\1")
    git("add", ".")
    files = parse_diff(git("diff", "--cached", "-M").stdout).files
    assert {str(file.path): (file.is_deleted, [edit.line for edit in file.edits]) for file in files} == {
        "gone.py": (True, []),
        "moved here.py": (False, []),
        "new.rs": (False, [1]),
        "picture.png": (False, []),
        "two words é.py": (False, [6]),
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n", "empty"),
        ("pkg/x.py\npkg/y.py\n", "not a unified diff"),
        ("1c1\n< a\n---\n> b\n", "not a unified diff"),
        (PLAIN.removesuffix(" four\n"), "cut short"),
        ("--- a/x.py\n+++ b/x.py\n", "missing"),
        ("@@ -1 +1 @@\n-a\n+b\n", "belongs to no file"),
        ("diff --cc x.py\n--- a/x.py\n+++ b/x.py\n@@@ -1 -1 +1 @@@\n", "combined"),
        (f"Only in new/pkg: y.py\n{PLAIN}", "-N"),
    ],
)
def test_what_is_no_diff_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "change.diff").write_text(text)
    with pytest.raises(UsageError, match=rf"change\.diff: .*{cause}"):
        read_diff(tmp_path / "change.diff")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(UsageError, match=r"none\.diff: No such file"):
        read_diff(tmp_path / "none.diff")


def edits_from(old, context=3):
    lines = difflib.unified_diff(old.splitlines(True), SOURCE.splitlines(True), "x.py", "x.py", n=context)
    return parse_diff("".join(lines)).files[0].edits


@pytest.mark.parametrize("context", [0, 3])
@pytest.mark.parametrize(
    ("now", "before", "expected"),
    [
        ("a += 2", "a += 3", {"first": {10}}),
        ("        scale,", "        2,", {"first": {12, 13, 14, 15}}),
        ("scale=1", "scale=2", {"first": set(range(6, 16))}),
        ('"x": 1', '"x": 2', {"": {19}}),
        ("a += 2\n", "a += 2\n        a += 3\n", {"first": {10}}),
        ("    # why\n", "    a = 0\n", {"first": {12, 13, 14, 15}}),
        ("# why", "# because", {}),
        ("Says what.", "Says more.\n\n    And more.", {}),
    ],
)
def test_the_lines_that_meet_an_edit(now, before, expected, context):
    placed = place(edits_from(SOURCE.replace(now, before), context), SOURCE)
    assert {region.function: region.lines for region in regions(placed, SOURCE)} == expected


def test_an_edit_is_found_where_a_merge_moved_it_and_not_in_the_old_code():
    old = SOURCE.replace("a += 2", "a += 3")
    assert [edit.line for edit in place(edits_from(old), "import os\n\n" + SOURCE)] == [12]
    assert place(edits_from(old), old) is None
