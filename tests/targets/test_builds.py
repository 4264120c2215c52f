import json
import pickle
import shutil
import sysconfig
import venv
from importlib import metadata
from pathlib import Path

import pytest

from qfuzz.crashes.baseline import choose_baseline
from qfuzz.targets import wheels
from qfuzz.targets.builds import Build, build_of, decode_build, encode_build
from qfuzz.targets.companions import untested_line
from qfuzz.targets.registry import DEFAULT_TARGETS, compiler_class, compiler_names
from qfuzz.targets.releases import SHIPPED_DIGESTS
from qfuzz.targets.request import TargetRequest, open_target

SITE = Path(sysconfig.get_path("platlib"))


def build(text):
    with open_target(TargetRequest(text)) as target:
        return build_of(target)


def test_a_build_is_known_by_its_files(tmp_path, monkeypatch):
    monkeypatch.setenv("QFUZZ_CACHE", str(tmp_path / "cache"))
    release = build("tket")
    assert (release.version, release.published) == (metadata.version("pytket"), True)
    assert decode_build(json.loads(json.dumps(encode_build(release)))) == pickle.loads(pickle.dumps(release)) == release

    shutil.copytree(SITE / "pytket", tmp_path / "tree/pytket")
    with (tmp_path / "tree/pytket/__init__.py").open("a") as file:
        file.write("# a comment\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "tree"))
    edited = build("tket")
    assert (edited.version, edited.published, edited.is_same(release)) == (release.version, False, False)

    monkeypatch.setenv("UV_OFFLINE", "1")
    assert build(f"tket=={release.version}") == release
    assert not (tmp_path / "cache/releases").exists()


def test_a_command_has_no_published_build():
    command = build("cmd:cp {in} {out}")
    assert (command.published, command.is_users_code) == (False, True)


def test_the_wheels_of_one_release_are_one_build():
    linux, mac = Build("qiskit", "2.5.0", "aa", True), Build("qiskit", "2.5.0", "bb", True)
    assert linux.is_same(mac)
    assert linux.is_same(Build("qiskit", "2.5.0", "aa"))  # as seen with no index to ask
    assert not linux.is_same(Build("qiskit", "2.5.0", "bb"))
    assert not Build("qiskit", "2.6.0.dev0").is_same(Build("qiskit", "2.6.0.dev0", "aa"))


@pytest.mark.parametrize("change", [{"version": "2 --index x"}, {"published": "yes"}, {"digest": "a b"}])
def test_a_damaged_build_is_refused(change):
    with pytest.raises(ValueError):
        decode_build(encode_build(Build("qiskit", "2.5.0")) | change)


def test_the_shipped_baselines_releases_are_recognised_without_an_index():
    baseline = choose_baseline(None)

    def releases(names):
        accepted = (build for name in names for build in baseline.accepted_on(name))
        return {f"{compiler_class(build.compiler).distribution}=={build.version}" for build in accepted}

    shipped = json.loads(SHIPPED_DIGESTS.read_text()).keys()
    assert releases(DEFAULT_TARGETS) <= shipped <= releases(compiler_names()), "run `make wheels`"


@pytest.mark.parametrize("name", ["pytket-qiskit", "pytket-cirq"])
def test_an_extension_is_known_by_its_files_in_the_package_that_it_extends(name):
    assert wheels.packages_of(metadata.distribution(name)) == ["pytket"]
    assert build(name).published


def test_subjects_that_lack_a_package_are_named(tmp_path):
    venv.create(tmp_path, symlinks=True)
    (site,) = tmp_path.glob("lib/*/site-packages")
    for path in SITE.iterdir():
        if not path.name.startswith(("qiskit_aer", "qiskit_qasm3_import")):
            (site / path.name).symlink_to(path)
    with (
        open_target(TargetRequest(f"qiskit@{tmp_path}/bin/python")) as bare,
        open_target(TargetRequest("qiskit")) as whole,
    ):
        lost = whole.compiler.subjects.keys() - bare.compiler.subjects.keys()
        assert "qasm3.loads" in lost and len(lost) > 1
        assert all(name in untested_line(bare) for name in [*lost, "qiskit-aer", "qiskit-qasm3-import"])
        assert untested_line(whole) == ""
