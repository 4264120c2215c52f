"""Every command that writes refuses to replace a file, unless it is forced or the file is its own and unedited."""

import shutil
import sqlite3
from pathlib import Path

import pytest
from typer.testing import CliRunner

from qfuzz.cli.main import build_app
from qfuzz.program.errors import UsageError
from qfuzz.program.form import Gate, Program
from qfuzz.store.corpus import Seeds
from qfuzz.store.database import Store

WRITERS = [
    "transform bell.qasm --count 2 --seed 1 --to made",
    "generate --count 2 --seed 1 --to made",
    "corpus export --to made",
    *(f"report --format {form} --to made/report" for form in ("html", "junit", "markdown", "json")),
]


def qfuzz(command):
    return CliRunner().invoke(build_app(), command.split(), catch_exceptions=False).exit_code


def contents(folder="made"):
    return {path: path.read_text() for path in sorted(Path(folder).iterdir())}


@pytest.fixture(autouse=True)
def campaign(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("bell.qasm").write_text('OPENQASM 2.0;\ninclude "qelib1.inc";\nqreg q[2];\nh q[0];\ncx q[0], q[1];\n')
    Path("qfuzz-out").mkdir()
    with sqlite3.connect("qfuzz-out/campaign.db") as database:
        database.executescript((Path(__file__).parent / "formats" / "1.sql").read_text(encoding="utf-8"))
        database.execute("DELETE FROM corpus")
    with Store(Path("qfuzz-out")) as store:
        for name, origin in (("h", "lead x"), ("t", "lead y"), ("x", "user a.qasm")):
            Seeds(store).add(Program.of(1, [Gate(name, (0,))]), origin)


@pytest.mark.parametrize("command", WRITERS)
def test_an_edit_stops_the_command_before_it_writes_anything(command):
    assert qfuzz(command) == 0
    Path("made").rename("committed")
    shutil.copytree("committed", "made", copy_function=shutil.copyfile)  # as a fresh checkout has it
    assert qfuzz(command) == 0
    *others, last = contents()
    last.write_text(f"my note\n{last.read_text()}")
    for other in others:
        other.unlink()
    before = contents()
    with pytest.raises(UsageError, match=r"was edited.*--force"):
        qfuzz(command)
    assert contents() == before
    assert qfuzz(f"{command} --force") == 0
    assert "my note" not in last.read_text()


@pytest.mark.parametrize("name", ["report.md", "input.qasm", "test_33b43df8.py"])
def test_export_leaves_a_file_that_it_did_not_write(name):
    Path("made").mkdir()
    Path("made", name).write_text("mine")
    with pytest.raises(UsageError, match="--force"):
        qfuzz("export 33b43df8 --to made")
    assert contents() == {Path("made", name): "mine"}


def test_export_renews_its_own_files_and_keeps_edits_and_other_findings():
    assert qfuzz("export 33b43df8 --to made") == qfuzz("export 33b43df8 --to made") == 0
    with pytest.raises(UsageError, match="another reproducer"):
        qfuzz("export 164575e5 --to made")
    Path("made/report.md").write_text(Path("made/report.md").read_text() + "My analysis.")
    with pytest.raises(UsageError, match=r"report\.md was edited"):
        qfuzz("export 33b43df8 --to made")


def test_the_page_is_not_written_through_a_link_in_the_folder():
    page = Path("qfuzz-out/report.html")
    page.symlink_to(Path("elsewhere").absolute())
    with pytest.raises(UsageError, match="symbolic link"):
        qfuzz("report")
    assert qfuzz("report --force") == 0
    assert not Path("elsewhere").exists()


def test_a_page_without_a_seal_is_renewed_and_its_edits_are_kept():
    page, kept = Path("qfuzz-out/report.html"), Path("qfuzz-out/report.old.html")
    qfuzz("report")
    unsealed = page.read_text().rpartition("<!--")[0]  # as in format 1
    page.write_text(edited := unsealed.replace("</h1>", "</h1>My analysis."))
    assert qfuzz("report") == 0
    assert kept.read_text() == edited != unsealed
    page.write_text(unsealed.replace("</h1>", "</h1>More of it."))
    with pytest.raises(UsageError, match="not sealed"):
        qfuzz("report")
    assert kept.read_text() == edited


def test_an_exported_corpus_can_still_be_pruned_once_it_is_added_again():
    qfuzz("corpus export --to made")
    edited = next(path for path, text in contents().items() if "lead y" in text)
    edited.write_text(edited.read_text() + "// mine now\n")
    assert qfuzz("corpus add made --out next") == qfuzz("corpus prune --keep 0 --out next") == 0
    with Store(Path("next")) as store:
        assert {row[0] for row in store.execute("SELECT origin FROM corpus")} == {"user a.qasm", f"user {edited}"}


def test_transform_says_which_pragma_it_leaves_out():
    Path("tuned.qasm").write_text("OPENQASM 3;\npragma vendor fast\nqubit q;\nU(1, 0, 0) q;\n")
    assert "vendor fast" in CliRunner().invoke(build_app(), ["transform", "tuned.qasm", "--seed", "1"]).stderr
