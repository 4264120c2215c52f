import os
import shlex
import sys

import pytest

from qfuzz.crashes.text import without_local_paths
from qfuzz.targets.client import Host
from qfuzz.targets.masking import PLACEHOLDER, conceal, mask

SECRET = "made-up-Value-of-mine"


@pytest.fixture(autouse=True)
def own_environment(monkeypatch):
    monkeypatch.setattr(os, "environ", {name: os.environ[name] for name in ("PATH", "HOME")})


@pytest.mark.parametrize(
    "words",
    [
        f"--api-key {SECRET}",
        f"--token={SECRET}",
        f"--password '{SECRET} & more'",
        f"MY_SECRET={SECRET}",
        f"-H 'Authorization: Bearer {SECRET}'",
        f"-H 'X-Api-Key: {SECRET}'",
        f"https://me:{SECRET}@compiler.invalid/",
        f"'https://compiler.invalid/?apiKey={SECRET}&level=2'",
        f"-c 'cc --auth {SECRET} -O2'",
        f"""--config '{{"token": "{SECRET}"}}'""",
        f"-k sk-{SECRET}",
        f"a1b2c3{SECRET}",
    ],
)
def test_a_key_in_a_command_moves_to_the_environment(words):
    command = f"cc {words} {{in}}"
    concealed = conceal(command)
    assert "made-up" not in concealed and conceal(concealed) == concealed == conceal(command)
    restored = [PLACEHOLDER.sub(lambda found: os.environ[found[1]], word) for word in shlex.split(concealed)]
    assert restored == shlex.split(command)
    assert "made-up" not in mask(f"usage: {command}")


@pytest.mark.parametrize(
    "words",
    [
        "--pass Optimize1qGatesDecomposition --passes Collect2qBlocks,Optimize1qGates",
        "--pipeline Collect2qBlocksAndOptimize1qGates",
        "--key-file secrets.pem --max-tokens 100 --token {env:MINE}",
        "--seed 12345678901234567890 --keyboard international",
        "-c 'cc  --key \"$MY_KEY\"'",
    ],
)
def test_other_commands_stay_as_they_are(words):
    assert conceal(f"cc {words} {{in}}") == f"cc {words} {{in}}"


def test_a_key_keeps_the_name_that_it_has_and_two_keys_get_two_names():
    os.environ["VENDOR_TOKEN"] = SECRET
    assert conceal(f"cc -x {SECRET} {{in}}") == "cc -x {env:VENDOR_TOKEN} {in}"
    assert [conceal(f"cc --key {key}") for key in ("first-key", "second-key")] == [
        "cc --key {env:QFUZZ_SECRET_KEY}",
        "cc --key {env:QFUZZ_SECRET_KEY_2}",
    ]


def test_a_secret_is_masked_when_cut_and_a_number_only_when_alone():
    os.environ.update(A_TOKEN=SECRET, PIN_CODE_KEY="141592", INDEX="https://me:pass-word@index.invalid", A_KEY="on")
    assert mask(f"{SECRET[:15]}… {SECRET[3:]}") == "{env:A_TOKEN}… {env:A_TOKEN}"
    assert mask("rz(3.141592) on 141592, pass-word") == "rz(3.141592) on {env:PIN_CODE_KEY}, {env:INDEX}"


def test_a_host_masks_what_it_raises_returns_and_dies_with():
    os.environ["A_TOKEN"] = 'é"\\' + SECRET
    host, start = Host(sys.executable, "qfuzz.targets.command.hosted.adapter"), "import os; key = os.environ['A_TOKEN']"
    try:
        for source in ("raise KeyError(key)", "pass", "os.write(2, key.encode()); os.abort()"):
            answer = str(host.ask_once("evaluate", 5, source=f"{start}; {source}", expression="[key]"))
            assert "{env:A_TOKEN}" in answer and "made-up" not in answer
    finally:
        host.close()


def test_published_text_has_no_home_or_working_path(tmp_path, monkeypatch):
    os.environ["HOME"] = str(tmp_path)
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    text = f'File "{tmp_path}/work/a.py", {tmp_path}/work2, qiskit@{tmp_path}/v/site-packages/x.py in /else/where.'
    assert without_local_paths(text, "/else/where") == 'File "./a.py", ~/work2, qiskit@x.py in ..'
