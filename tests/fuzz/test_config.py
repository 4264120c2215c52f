import re
from pathlib import Path

import pytest
import typer

from qfuzz.cli.main import build_app
from qfuzz.config import KEYS, REGRESS_KEYS, load_settings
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
    Path("qfuzz.toml").write_text("seed = 1\r\n", encoding="utf-16")
    assert load_settings().run == {"seed": 1}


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


@pytest.mark.parametrize(("name", "keys"), [("run", KEYS), ("regress", REGRESS_KEYS)])
def test_the_keys_are_the_flags(name, keys):
    flags = {flag.removeprefix("--") for param in command(name).params for flag in param.opts}
    assert flags - {"json", "settings"} == keys.keys()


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
