"""Listing, installing and recognising releases, against an index of the test's own."""

import io
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from qfuzz.targets import environments, wheels
from qfuzz.targets.client import TargetError
from qfuzz.targets.environments import cached_releases, release_python, supported_pythons
from qfuzz.targets.releases import INDEX_VARIABLES, is_published, published_releases, published_wheels
from support.index import Toy, serving, write_wheel

MINOR = sys.version_info.minor


@pytest.fixture(autouse=True)
def index(tmp_path, monkeypatch):
    folder = tmp_path / "index"
    for version in ("0.9", "1.0", "2.0", "2.1rc1"):
        write_wheel(folder, version, requires=["helper"])
    write_wheel(folder, "1.0", name="helper")
    for name in INDEX_VARIABLES:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("QFUZZ_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("UV_CACHE_DIR", str(tmp_path / "uv"))
    monkeypatch.setenv("UV_PYTHON_DOWNLOADS", "never")
    monkeypatch.chdir(tmp_path)
    with serving(folder) as address:
        monkeypatch.setenv("UV_DEFAULT_INDEX", address)
        yield folder


def said(python, expression="toycc.VERSION"):
    command = [python, "-c", f"import sys, toycc; print({expression})"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


@pytest.mark.parametrize("variable", INDEX_VARIABLES)
def test_one_index_lists_and_installs(index, monkeypatch, variable):
    write_wheel(index, "3.0", f"cp3{MINOR + 1}-none-any")
    monkeypatch.delenv("UV_DEFAULT_INDEX")
    with serving(index) as address:
        monkeypatch.setenv(variable, address)
        assert published_releases(Toy) == ["1.0", "2.0", "3.0"]
        assert said(release_python(Toy, "1.0")) == "1.0"
    assert said(release_python(Toy, "1.0")) == "1.0"  # with the index gone
    assert cached_releases() == ["toycc==1.0"]


def test_no_uv_setting_swaps_a_release(tmp_path, monkeypatch):
    override = 'override-dependencies = ["toycc==2.0"]\n'
    (tmp_path / "pyproject.toml").write_text(f"[tool.uv]\n{override}")
    (tmp_path / "config/uv").mkdir(parents=True)
    (tmp_path / "config/uv/uv.toml").write_text(override)
    (tmp_path / "overrides.txt").write_text("toycc==2.0\n")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("UV_OVERRIDE", str(tmp_path / "overrides.txt"))
    assert said(release_python(Toy, "1.0")) == "1.0"


def test_a_working_tree_on_the_path_does_not_stand_in_for_a_release(tmp_path, monkeypatch):
    (tmp_path / "tree").mkdir()
    (tmp_path / "tree/toycc.py").write_text("VERSION = 'edited'")
    (tmp_path / "tree/mine.py").write_text("")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "tree"))
    assert said(release_python(Toy, "1.0"), "toycc.VERSION, __import__('mine').__name__") == "1.0 mine"


@pytest.mark.parametrize("damage", ["edited", "dependency gone", "another release"])
def test_a_damaged_release_is_installed_again(damage):
    folder = Path(release_python(Toy, "1.0")).parents[1]
    (site,) = folder.glob("lib/*/site-packages")
    if damage == "edited":  # in place, which reaches uv's cache through the link
        (site / "toycc/__init__.py").write_text("VERSION = '6.6'\n")
    elif damage == "dependency gone":
        shutil.rmtree(site / "helper")
    else:
        shutil.rmtree(folder)
        Path(release_python(Toy, "2.0")).parents[1].rename(folder)
    assert said(release_python(Toy, "1.0"), "toycc.VERSION, __import__('helper').VERSION") == "1.0 1.0"


def test_a_release_gets_a_python_that_it_supports(index):
    others = [minor for minor in range(10, MINOR + 3) if minor != MINOR]
    for minor in others:
        write_wheel(index, "3.0", f"cp3{minor}-none-any")
    assert sorted(supported_pythons([w for w in published_wheels("toycc") if w.version.major == 3])) == others
    try:
        python = release_python(Toy, "3.0")
    except TargetError as error:
        assert "it needs Python 3." in str(error)
        pytest.skip("needs a second version of Python")
    assert int(said(python, "sys.version_info.minor")) in others


@pytest.mark.parametrize(("version", "cause"), [("7.0", "no such release"), ("3.0", "no wheel for this platform")])
def test_a_release_that_cannot_be_had_says_why(index, version, cause):
    write_wheel(index, "3.0", "py3-none-other_machine")
    with pytest.raises(TargetError, match=f"cannot install toycc=={version} .*{cause}"):
        release_python(Toy, version)
    assert cached_releases() == []


def test_a_source_build_is_announced_and_has_a_limit(index, monkeypatch, capsys):
    write_wheel(index, "3.0", requires=["slow"])
    files = {
        "pyproject.toml": '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n',
        "backend.py": "import time; time.sleep(600)",
    }
    (index / "slow").mkdir()
    with tarfile.open(index / "slow/slow-1.0.tar.gz", "w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(f"slow-1.0/{name}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    monkeypatch.setattr(environments, "BUILD_SECONDS", 1)
    with pytest.raises(TargetError, match="took over"):
        release_python(Toy, "3.0")
    assert "built from source" in capsys.readouterr().err


def test_only_the_indexs_own_wheel_is_published(index, tmp_path, monkeypatch):
    def is_the_release(wheel, site):
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(site)
        return is_published(
            "toycc", "1.0", site / "toycc", wheels.digest_of(wheels.hash_package(site / "toycc", "toycc"))
        )

    published = index / "toycc/toycc-1.0-py3-none-any.whl"
    assert is_the_release(published, tmp_path / "a")
    assert not is_the_release(write_wheel(tmp_path / "dist", "1.0", code="# built here"), tmp_path / "b")
    assert is_the_release(published.rename(tmp_path / "gone from the index.whl"), tmp_path / "c")


def test_another_distributions_files_and_bytecode_are_no_part_of_a_package(index, tmp_path):
    wheel, site = index / "toycc/toycc-1.0-py3-none-any.whl", tmp_path / "site"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    files = {
        "toycc/plugin.py": "",
        "toycc/__pycache__/a.pyc": "",
        "plug-1.dist-info/RECORD": "toycc/plugin.py,sha256=x,0",
    }
    for name, text in files.items():
        (site / name).parent.mkdir(exist_ok=True)
        (site / name).write_text(text)
    assert wheels.hash_package(site / "toycc", "toycc") == wheels.hash_wheel(wheel, "toycc")
    shutil.copytree(site / "toycc", copy := tmp_path / "elsewhere/toycc")
    assert wheels.hash_package(copy, "toycc", [site / "toycc"]) == wheels.hash_wheel(wheel, "toycc")
    (site / "toycc/added.py").write_text("")
    assert wheels.hash_package(site / "toycc", "toycc") != wheels.hash_wheel(wheel, "toycc")


def test_an_old_release_gets_the_dependency_that_it_works_with(index, monkeypatch):
    write_wheel(index, "2.0", name="helper")
    monkeypatch.setattr(Toy, "constraints", {"<2": ("helper<2",)})
    helpers = [said(release_python(Toy, version), "__import__('helper').VERSION") for version in ("1.0", "2.0")]
    assert helpers == ["1.0", "2.0"]
