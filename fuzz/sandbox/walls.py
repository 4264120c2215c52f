"""Which sandbox this machine has, and the command that starts the fork server inside it."""

from __future__ import annotations

import functools
import itertools
import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from qfuzz.program.errors import UsageError
from qfuzz.sandbox.guest import confine, supervise
from qfuzz.targets import client

_GUEST = Path(confine.__file__).resolve().parent
_TARGETS = Path(client.__file__).resolve().parent
_SYSTEM = ("/usr/lib", "/usr/lib64", "/usr/local/lib", "/lib", "/lib64", "/etc/ld.so.cache", "/nix/store")
_ISOLATION = ("--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session", "--as-pid-1")
_KEPT_VARIABLES = ("_THREADS", "QISKIT_PARALLEL", "QISKIT_IGNORE_USER_SETTINGS", "PYTHONHASHSEED", "RUST_BACKTRACE")
_SETTINGS = {"MPLBACKEND": "agg", "PYTHONUTF8": "1", "MALLOC_ARENA_MAX": "1"}
# Folders that a .pth file adds are left out, because they are often projects, with their secrets.
_ASK_FOR_FOLDERS = """
import importlib.util, json, os, site, sys
imports = [entry for entry in [*site.getsitepackages(), site.getusersitepackages()] if entry in sys.path]
qiskit = importlib.util.find_spec("qiskit")
roots = sys.prefix, sys.base_prefix
libraries = [os.path.join(root, name) for root in roots for name in ("lib", "lib64", "pyvenv.cfg")]
libraries += qiskit.submodule_search_locations if qiskit else []
print(json.dumps([sys.executable, imports, libraries + imports]))
"""


class SandboxUnavailable(UsageError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"no sandbox for Python: {cause}. It needs Linux with libseccomp, and either Landlock (Linux 6.2 or later) "
            "or bubblewrap (apt-get install bubblewrap libseccomp2); on macOS use a Linux container. "
            "OpenQASM needs no sandbox: use --llm-language qasm, or check .qasm files"
        )


@dataclass(frozen=True)
class Walls:
    """Either keeps a script from the user's files. The seccomp filter is always there too."""

    bubblewrap: str | None
    landlock: bool

    def __str__(self) -> str:
        names = ["bubblewrap"] * bool(self.bubblewrap) + ["Landlock"] * self.landlock
        return f"{', '.join(names)} and seccomp"


@functools.cache
def find_walls() -> Walls:
    """All that works here. Raises `SandboxUnavailable`."""
    if sys.platform != "linux":
        raise SandboxUnavailable("this is not Linux")
    try:
        confine.seccomp_library()
    except OSError as failure:
        raise SandboxUnavailable("libseccomp is not installed") from failure
    walls = Walls(_working_bubblewrap(), confine.has_landlock())
    if not (walls.bubblewrap or walls.landlock):
        raise SandboxUnavailable("this kernel has no Landlock, and bubblewrap is missing or may not make namespaces")
    return walls


def _working_bubblewrap() -> str | None:
    program = shutil.which("bwrap")
    if program is None:
        return None
    trial = [
        program,
        *_ISOLATION,
        "--ro-bind",
        "/",
        "/",
        "--proc",
        "/proc",
        "--size",
        "4096",
        "--tmpfs",
        "/tmp",
        "true",
    ]
    return program if subprocess.run(trial, capture_output=True, check=False).returncode == 0 else None


def server_command(
    python: str, walls: Walls | None, scratch: str | None, hooks: str = ""
) -> tuple[list[str], dict[str, str]]:
    """The command and its environment. Without walls, scripts run with the user's own rights."""
    environment = {**client.host_environment(), "MPLBACKEND": "agg"}
    setup: dict[str, object] = {"targets": str(_TARGETS), "scratch": None, "imports": [], "hooks": hooks}
    if walls is None or scratch is None:
        return [python, str(_GUEST / "main.py"), json.dumps(setup)], environment
    python, imports, libraries = _installation(python)
    readable = [path for path in (*_SYSTEM, *libraries, str(_GUEST), str(_TARGETS)) if os.path.exists(path)]
    scratch = "/scratch" if walls.bubblewrap else scratch
    confined = {**setup, "scratch": scratch, "imports": imports, "readable": readable, "landlock": walls.landlock}
    command = [python, "-B", "-s", str(_GUEST / "main.py"), json.dumps(confined)]
    if walls.bubblewrap:
        command = [walls.bubblewrap, *_ISOLATION, *_mounts(python, readable, scratch), *command]
    kept = {name: value for name, value in environment.items() if name.endswith(_KEPT_VARIABLES)}
    return command, {**kept, **_SETTINGS, "HOME": scratch, "TMPDIR": scratch}


def _mounts(python: str, readable: list[str], scratch: str) -> list[str]:
    programs = [python]
    while os.path.islink(programs[-1]):
        programs.append(os.path.normpath(os.path.join(os.path.dirname(programs[-1]), os.readlink(programs[-1]))))
    mounts = [word for path in readable for word in ("--ro-bind", path, path)]
    for link, destination in itertools.pairwise(programs):
        mounts += [] if link.startswith(tuple(f"{path}/" for path in readable)) else ["--symlink", destination, link]
    mounts += ["--ro-bind", programs[-1], programs[-1], "--proc", "/proc", "--remount-ro", "/proc"]
    mounts += ["--dev-bind", os.devnull, os.devnull, "--dev-bind", "/dev/urandom", "/dev/urandom"]
    return [*mounts, "--size", str(supervise.SCRATCH_BYTES), "--tmpfs", scratch, "--remount-ro", "/", "--chdir", "/"]


@functools.cache
def _installation(python: str) -> tuple[str, list[str], list[str]]:
    """The interpreter itself, its package folders, and all that it needs to read."""
    try:
        answer = subprocess.run([python, "-E", "-c", _ASK_FOR_FOLDERS], capture_output=True, cwd="/", check=True)
        executable, imports, libraries = json.loads(answer.stdout)
    except (OSError, ValueError, subprocess.CalledProcessError) as failure:
        raise UsageError(f"cannot run {python} as a Python interpreter") from failure
    return executable, imports, list(dict.fromkeys(libraries))
