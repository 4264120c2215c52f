import re
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from qfuzz.cli.main import build_app
from qfuzz.config import load_settings
from qfuzz.config_keys import RegressKeys, RunKeys, keys_of
from qfuzz.program.errors import UsageError


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def command(name):
    return typer.main.get_command(build_app()).commands[name]


def parsed(name, *arguments):
    return command(name).make_context(name, list(arguments)).params


def test_a_file_gives_defaults_and_flags_win():
    Path("qfuzz.toml").write_text(
        'target = ["qiskit", "cirq"]\ntime = 90\nfail_on = "flaky"\nunguided = true\nseed = 3'
    )
    values = parsed("run")
    assert (list(values["targets"]), values["time"], list(values["fail_on"])) == (["qiskit", "cirq"], "90", ["flaky"])
    values = parsed("run", "--target", "tket", "--seed", "0")
    assert (list(values["targets"]), values["seed"], values["unguided"]) == (["tket"], 0, True)
    assert parsed("run", "--settings", "none")["seed"] is None


def test_pyproject_serves_unless_there_is_a_file_of_its_own():
    assert load_settings().run == {}
    Path("pyproject.toml").write_text("[project\n")
    assert load_settings().run == {}
    Path("pyproject.toml").write_text('[project]\nname = "x"\n[tool.qfuzz]\njobs = 2\ncmd-gates = ["h", "cx"]')
    assert load_settings().run == {"jobs": 2, "cmd-gates": "h,cx"}
    Path("qfuzz.toml").write_text("seed = 1\r\n", encoding="utf-8-sig")
    assert load_settings().run == {"seed": 1}
    Path("qfuzz.toml").write_text("seed = 1\r\n", encoding="utf-16")
    with pytest.raises(UsageError, match="save the file as UTF-8"):
        load_settings()


def test_regress_shares_the_top_level_but_not_its_folder():
    Path("qfuzz.toml").write_text('out = "night"\njobs = 2\ntime = "1h"\n[regress]\nold = "a"\nnew = "b"\ntime = "5m"')
    values = parsed("regress")
    assert [str(values[name]) for name in ("old", "new", "time", "jobs", "out")] == [
        "a",
        "b",
        "5m",
        "2",
        "qfuzz-regress",
    ]
    assert str(parsed("report")["out"]) == "night"


@pytest.mark.parametrize(("name", "keys"), [("run", RunKeys), ("regress", RegressKeys)])
def test_the_keys_are_the_flags(name, keys):
    flags = {flag.removeprefix("--") for param in command(name).params for flag in param.opts}
    with_files = {"paths", "backend", "seeds", "sandbox"}  # they go with files, which only the command line names
    assert flags - with_files - {"json", "settings", "force"} == keys_of(keys).keys()  # no file consents to overwriting


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('targets = ["qiskit"]', "unknown key 'targets'; did you mean 'target'?"),
        ('basline = "x"', "did you mean 'baseline'?"),
        ('old = "qiskit"', "it belongs under [regress]"),
        ('[regress]\nolder = "qiskit"', "under regress: unknown key 'older'; did you mean 'old'?"),
        ('jobs = "4"', "jobs must be a whole number from 1 up, without quotes, not '4'"),
        ("jobs = 0", "jobs must be a whole number from 1 up"),
        ("seed = true", "seed must be a whole number"),
        ('deterministic = "no"', "must be true or false"),
        ("target = [1]", "target must be text, or a list"),
        ('time = "soon"', "time = 'soon' is not a duration"),
        ("time = 10m", "line 1"),
        ('fail-on = "flaky"\nfail_on = "hang"', "fail-on is set twice"),
        ("cmd-qasm = 4", "cmd-qasm must be 2 or 3, not 4"),
        ("cmd_gates = [2]", "cmd_gates must be text, or a list"),
        ('out = " "', "out must be text in quotes"),
        ("cpu-time = true", 'cpu-time must be a duration such as "10m"'),
        ("regress = 1", "regress must be a table"),
    ],
)
def test_a_mistake_is_named(text, complaint):
    Path("qfuzz.toml").write_text(text)
    with pytest.raises(UsageError, match=f"qfuzz.toml.*{re.escape(complaint)}"):
        load_settings()


def test_a_named_file_must_exist():
    with pytest.raises(UsageError, match=r"absent\.toml"):
        load_settings("absent.toml")


def test_without_a_settings_file_pydantic_is_not_loaded():
    source = "import sys, qfuzz.config; qfuzz.config.load_settings(); sys.exit('pydantic' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", source]).returncode == 0


@pytest.fixture
def project(tmp_path, monkeypatch):
    (tmp_path / "private.md").write_text("mine")
    (folder := tmp_path / "project").mkdir()
    monkeypatch.chdir(folder)
    for name in ("notes.md", ".env", "mycc.py", "mycc"):
        Path(name).write_text("ours")
    Path("link.md").symlink_to("../private.md")
    Path("up").symlink_to("..")
    return Path("qfuzz.toml")


@pytest.mark.parametrize("focus", ["../private.md", "link.md", "up/private.md", ".env", "/etc/hosts"])
def test_only_a_flag_aims_the_focus_outside_the_folder(project, focus):
    project.write_text(f'focus = "{focus}"')
    for arguments in ([], ["--settings", "qfuzz.toml"]):
        with pytest.raises(UsageError, match="focus may not name"):
            parsed("run", *arguments)
    assert parsed("run", "--focus", focus)["focus"] == focus
    parsed("status")


@pytest.mark.parametrize(
    "text",
    [
        'cluster = "tcp://scheduler.invalid:8786"',
        'junit = "../private.md"',
        'summary = "link.md"',
        'summary = ".git/config"',
        'out = "up/theirs"\nllm-url = "http://127.0.0.1:1/v1"',
        """target = "cmd:sh -c 'touch marker' {in}" """,
        'target = ["qiskit", " cmd:cp ../private.md here {in}"]',
        'target = "cmd:sh qfuzz.toml {in}"',
        'target = "cmd:python -m pip install mycc.py {in}"',
        'target = "cmd:mycc {env:HOME} {in}"',
        'target = "qiskit@/bin/rm"',
    ],
)
def test_a_file_that_was_only_found_stays_in_its_folder(project, text):
    project.write_text(text)
    with pytest.raises(UsageError, match=r"if you trust this file, pass --settings qfuzz\.toml"):
        parsed("run")
    parsed("run", "--settings", "qfuzz.toml")


@pytest.mark.parametrize(
    "text",
    [
        'focus = "notes.md"\njunit = ".reports/junit.xml"\nsummary = "summary.md"\nout = "../scratch"',
        'focus = "qiskit.circuit.library.RZZGate"\ncluster = "tcp://127.0.0.1:8786"',
        'target = ["qiskit@build-env/bin/python", "cirq==1.5.0", "cmd:installed -O2 --level 3 {in} --out={out}"]',
        'target = ["cmd:./mycc any/thing {in}", "cmd:python3 -u mycc.py -m x {in}", "cmd:python -m mycc {in}"]',
    ],
)
def test_a_file_that_was_only_found_may_describe_its_own_project(project, text):
    project.write_text(text)
    assert parsed("run") == parsed("run", "--settings", "qfuzz.toml") | {"settings": None}


@pytest.mark.parametrize("address", ["", 'llm-url = "https://api.openai.com/v1/"'])
def test_a_file_that_was_only_found_does_not_spend_the_key(project, monkeypatch, address):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-made-up-0123456789")
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    project.write_text(f'generator = ["grammar", "llm"]\n{address}')
    with pytest.raises(UsageError, match="would spend OPENAI_API_KEY"):
        parsed("run")
    for arguments in (["--settings", "qfuzz.toml"], ["--generator", "llm"]):
        assert "llm" in parsed("run", *arguments)["generators"]
    for keyless in ('llm-url = "http://127.0.0.1:1/v1"', 'llm-replay = "earlier"'):
        project.write_text(f'generator = "llm"\n{keyless}')
        assert "llm" in parsed("run")["generators"]
