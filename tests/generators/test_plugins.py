import pytest

from qfuzz.generators.registry import find_generators

MODULE = """
from qfuzz.generators.base import Generator
from qfuzz.program.form import Program
OWN = Generator("own", "Nothing at all", lambda rng, request: Program.of(1, ()))
CLASH = Generator("grammar", "An impostor", OWN.generate)
"""
ENTRIES = "[qfuzz.generators]\nown = plug_in:OWN\nclash = plug_in:CLASH\nwrong = plug_in:Program\ngone = nowhere:X\n"


def test_other_packages_add_generators_and_broken_ones_are_named(tmp_path, monkeypatch):
    (info := tmp_path / "plug_in-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: plug-in\nVersion: 1\n")
    (info / "entry_points.txt").write_text(ENTRIES)
    (tmp_path / "plug_in.py").write_text(MODULE)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.warns(UserWarning, match="left out") as caught:
        found = find_generators()
    assert found["own"].summary == "Nothing at all"
    assert found["grammar"].summary != "An impostor"
    assert [str(warning.message).split("'")[1] for warning in caught] == ["gone", "wrong", "grammar"]
