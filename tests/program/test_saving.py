import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from qfuzz.program.errors import UsageError
from qfuzz.program.saving import check_file, save_file, save_files, sealed, update_file

TEXTS = {".json": '{\n "a": {}\n}\n', ".xml": "<a/>\n", ".md": "# é\n", ".py": "a = 1\n", ".qasm": "OPENQASM 3;\n"}


@pytest.mark.parametrize("suffix", TEXTS)
def test_an_unedited_file_is_replaced_wherever_it_has_travelled(tmp_path, suffix):
    save_file(tmp_path / "first", TEXTS[suffix], suffix)
    copy = tmp_path / "checked out"
    copy.write_bytes((tmp_path / "first").read_bytes().replace(b"\n", b"\r\n"))
    save_file(copy, "b = 2\n", ".py")
    assert copy.read_text().startswith("b = 2\n")


@pytest.mark.parametrize("suffix", TEXTS)
@pytest.mark.parametrize("edit", ["mine\n{}", "{}mine\n", "mine"])
def test_an_edited_or_foreign_file_needs_force(tmp_path, suffix, edit):
    path, held = tmp_path / "file", edit.format(sealed(TEXTS[suffix], suffix))
    path.write_text(held)
    for attempt in (lambda: check_file(path), lambda: save_file(path, TEXTS[suffix], suffix)):
        with pytest.raises(UsageError, match="--force"):
            attempt()
    assert path.read_text() == held
    save_file(path, TEXTS[suffix], suffix, force=True)
    assert "mine" not in path.read_text()


def test_a_seal_keeps_the_language():
    assert json.loads(sealed(TEXTS[".json"], ".json"))["a"] == {}
    assert ElementTree.fromstring(sealed(TEXTS[".xml"], ".xml")).tag == "a"


def test_one_refusal_stops_every_file(tmp_path):
    (tmp_path / "b.py").write_text("mine")
    with pytest.raises(UsageError, match=r"b\.py"):
        save_files(tmp_path, {"a.py": "1", "b.py": "2"})
    with pytest.raises(UsageError, match="name of a file"):
        save_files(tmp_path / "inner", {"../a.py": "1"}, force=True)
    assert [path.name for path in tmp_path.iterdir()] == ["b.py"]


def test_a_named_link_stays_and_one_in_a_folder_is_not_followed(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link.py"
    link.symlink_to(real)
    with pytest.raises(UsageError, match="symbolic link"):
        save_files(tmp_path, {"link.py": "1"})
    save_file(link, "1", ".py")
    real.chmod(0o600)
    update_file(link, "mine")
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o600
    save_files(tmp_path, {"link.py": "2"}, force=True)
    assert not link.is_symlink() and real.read_text() == "mine"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["link.py", "real"]


def test_an_empty_file_and_a_device_lose_nothing(tmp_path):
    (tmp_path / "empty").touch()
    save_file(tmp_path / "empty", "1", ".py")
    save_file(Path("/dev/null"), "1", ".py")
    assert (tmp_path / "empty").read_text().startswith("1\n") and Path("/dev/null").is_char_device()
