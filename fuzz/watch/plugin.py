"""`pytest --qfuzz`. pytest loads this module for every test suite, so the rest of qfuzz is imported only on request."""

from __future__ import annotations

import os
import sys

import pytest

_OPTIONS = {
    "out": ("DIR", "The campaign's folder; by default qfuzz-out."),
    "contract": ("WORDS", "What your own passes promise."),
    "baseline": ("FILE|none", "Findings that do not fail the run; by default the known upstream bugs."),
    "allow": ("WHAT", "A kind of finding, or sampled or inconclusive, that is not to fail the run."),
}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("qfuzz")
    group.addoption("--qfuzz", action="store_true", help="Check every compiler pass that the tests run.")
    for name, (metavar, text) in _OPTIONS.items():
        group.addoption(f"--qfuzz-{name}", action="append", default=[], metavar=metavar, help=text)


def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """This early, so that the hooks are there when a conftest.py makes or imports passes."""
    if early_config.known_args_namespace.qfuzz:
        _watch(early_config)


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("qfuzz"):
        _watch(config)


def _watch(config: pytest.Config) -> None:
    from qfuzz.targets.watching.start import VARIABLE, settings, start

    # Otherwise whoever started this process judges its calls, as for a worker of pytest-xdist.
    if VARIABLE not in os.environ:
        config.pluginmanager.register(_Session(config), "qfuzz-session")
    settings.cache_clear()  # for a further run of pytest in one process
    settings()
    start()


class _Session:
    def __init__(self, config: pytest.Config) -> None:
        import tempfile

        from qfuzz.watch.script import watching_environment

        self._calls, self._environment, self._report = tempfile.TemporaryDirectory(prefix="qfuzz-"), {**os.environ}, ""
        added = watching_environment(self._environment, self._calls.name).items() - self._environment.items()
        patch = pytest.MonkeyPatch()
        config.add_cleanup(self._calls.cleanup)
        config.add_cleanup(patch.undo)
        for name, value in added:
            patch.setenv(name, value)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        """The judging has a process of its own, which the tests' patches and warning filters do not reach."""
        import subprocess

        config = session.config
        if config.getoption("collectonly"):
            return
        given = [f"--{name}={value}" for name in _OPTIONS for value in config.getoption(f"qfuzz_{name}")]
        command = [sys.executable, "-P", "-m", "qfuzz", "watch", f"--calls={self._calls.name}", *given]
        folder = config.invocation_params.dir
        result = subprocess.run(command, cwd=folder, env=self._environment, capture_output=True, text=True)
        self._report = (result.stderr + result.stdout).strip()
        session.exitstatus = session.exitstatus or result.returncode

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._report:
            terminalreporter.section("qfuzz")
            terminalreporter.write_line(self._report)
