from qfuzz.crashes.triage.other_build import RESTARTS, Likeness, settled_likeness
from qfuzz.oracles.examine import Examiner
from qfuzz.program.form import Program
from support.planted import case_of, gates
from support.versions import NEW, OLD, PASSES, SOURCES, version


def failing_in_host(folder, number):
    """A fault that shows only in the forks of one host, as one that goes by addresses does."""
    folder.mkdir()
    return (
        "import os\n"
        f"open(os.path.join({str(folder)!r}, str(os.getppid())), 'w').close()\n"
        f"if len(os.listdir({str(folder)!r})) == {number}:\n"
        "    compiled = compiled.copy_empty_like()"
    )


def test_a_failure_that_goes_by_addresses_is_old_though_the_first_hosts_of_the_reference_miss_it(monkeypatch, tmp_path):
    monkeypatch.setitem(SOURCES, "Here", failing_in_host(tmp_path / "here", 1))
    monkeypatch.setitem(SOURCES, "There", failing_in_host(tmp_path / "there", RESTARTS + 3))
    monkeypatch.setitem(PASSES, "Stays", ("There", "Here"))
    own, other = Examiner(version(NEW)), Examiner(version(OLD))
    for examiner in (own, other):
        monkeypatch.setattr(examiner.target.compiler, "hashes_addresses", True, raising=False)
    case = case_of(Program.of(1, gates("t 0")), "Stays")
    assert settled_likeness(own, other, case, own.judge(case)) is Likeness.SAME
