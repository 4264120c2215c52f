"""Made-up secrets go in by every way, and all that qfuzz writes or prints is searched for them."""

import json
import subprocess
import sys
from pathlib import Path

from support.command import qfuzz
from support.llm_server import LlmServer

IN_COMMAND, IN_ENVIRONMENT = "typed-zebra-quartz", "inherited-walrus-onyx"
COMPILER = """\
[ "$2" = "$(printf 'typed-%s-quartz' zebra)" ] || exit 77
if grep -q '^t ' "$3"; then echo "no licence for t in $PWD/passes, $HOME/.cc: $2 $VENDOR_TOKEN" >&2; exit 1; fi
grep -v '^s ' "$3"
echo "// compiled in $PWD for $2 with $VENDOR_TOKEN"
"""


def test_nothing_that_a_campaign_writes_holds_a_secret_and_nothing_published_a_path(tmp_path, monkeypatch):
    (project := tmp_path / "project").mkdir()
    monkeypatch.chdir(project)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("VENDOR_TOKEN", IN_ENVIRONMENT)
    Path("cc.sh").write_text(COMPILER)
    target, printed = f"cmd:sh {project}/cc.sh --api-key {IN_COMMAND} {{in}}", []

    def command(*arguments, status=0):
        result = qfuzz(*arguments, "--out", project / "out")
        assert result.returncode == status, result.stdout + result.stderr
        printed.append(result.stdout + result.stderr)
        return result.stdout

    options = ["--cmd-gates", "h,s,t,cx", "--generator", "grammar", "--programs", 12, "--seed", 1, "--jobs", 1]
    command("run", "--target", target, *options, "--junit", "public/j.xml", "--summary", "public/s.md", status=1)
    findings = {one["kind"]: one for one in json.loads(command("status", "--json"))["findings"]}
    assert "{env:QFUZZ_SECRET_API_KEY} {env:VENDOR_TOKEN}" in findings["crash"]["message"]
    command("report", "--to", "public/report.html")
    command("baseline", "public/baseline.toml")
    monkeypatch.setenv("QFUZZ_SECRET_API_KEY", IN_COMMAND)
    for kind in ("crash", "miscompile"):
        command("show", findings[kind]["id"])
        command("export", findings[kind]["id"], "--to", f"public/{kind}")
    assert subprocess.run([sys.executable, "repro.py"], cwd="public/crash", capture_output=True).returncode == 1

    written = {str(path): path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    everything = written | {"terminal": "".join(printed).encode()}
    for secret in (IN_COMMAND, IN_ENVIRONMENT):
        assert [name for name, data in everything.items() if secret.encode() in data] == []
    assert [name for name, data in written.items() if "/public/" in name and bytes(tmp_path) in data] == []


def test_a_mistyped_command_is_refused_without_its_key(tmp_path):
    for target in (f"cmd:cat --token {IN_COMMAND}", f"cmd:cat --token {IN_COMMAND} '{{in}}", f"cat --key={IN_COMMAND}"):
        result = qfuzz("run", "--target", target, cwd=tmp_path)
        assert result.returncode == 2 and "cat" in result.stderr and IN_COMMAND not in result.stderr


def test_a_settings_file_cannot_have_the_key_sent_to_its_address(tmp_path, monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    monkeypatch.setenv("OPENAI_API_KEY", IN_ENVIRONMENT)
    with LlmServer(key="another") as server:
        settings = f'generator = "llm"\ntarget = "cmd:cat {{in}}"\njobs = 1\nllm-url = "{server.url}"'
        (tmp_path / "qfuzz.toml").write_text(settings)
        assert "none is sent to an address from a settings file" in qfuzz("run", cwd=tmp_path).stderr
        assert server.keys_seen == {""}
        assert "rejects OPENAI_API_KEY" in qfuzz("run", "--llm-url", server.url, cwd=tmp_path).stderr
