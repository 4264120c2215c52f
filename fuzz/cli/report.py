"""`qfuzz report`."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from qfuzz.cli import file_flags, flags
from qfuzz.cli.settings import SettingsFile
from qfuzz.program.errors import UsageError
from qfuzz.program.saving import check_file, has_seal, save_file, save_files

_SUFFIXES = {"html": ".html", "junit": ".xml", "markdown": ".md", "json": ".json"}


def _set_aside_if_unsealed(page: Path) -> None:
    """A nightly job must be able to renew the page of a folder of format 1, which has no seal and may hold edits."""
    text = page.read_text(encoding="utf-8", errors="replace") if page.is_file() and not page.is_symlink() else ""
    kept = page.with_suffix(".old.html")
    if "<title>qfuzz" in text and not has_seal(text) and not os.path.lexists(kept):
        check_file(kept)
        page.rename(kept)
        print(f"kept the earlier page as {kept}")


def report(
    form: Annotated[Literal["html", "junit", "markdown", "json"], Option("--format", help="What to write.")] = "html",
    to: Annotated[
        Path | None,
        Option(metavar="FILE|-", help="By default DIR/report.html for HTML, and standard output for the others."),
    ] = None,
    allow: flags.Allow = None,
    fail_on: flags.FailOn = None,
    force: file_flags.Force = False,
    settings: SettingsFile = None,
    out: flags.Out = Path("qfuzz-out"),
    as_json: flags.Json = False,
) -> None:
    """Write a campaign's report: one HTML page that works offline, or JUnit XML, Markdown or JSON."""
    from qfuzz.reports.junit import as_junit
    from qfuzz.reports.markdown import as_markdown
    from qfuzz.reports.page.render import Background, as_html
    from qfuzz.reports.results import Results
    from qfuzz.store.database import Store
    from qfuzz.store.policy import Policy

    form = "json" if as_json else form
    with Store(out) as store:
        results = Results.load(store, Policy.parse(allow, fail_on), meetings=form == "html")
        page = partial(as_html, background=Background.load(store))
    path = to or (out / "report.html" if form == "html" else Path("-"))
    if path.resolve() == store.path.resolve():
        raise UsageError(f"{path} is the campaign itself; name another file with --to")
    views: dict[str, Callable[[Results], str]] = {"html": page, "junit": as_junit, "markdown": as_markdown}
    text = views[form](results) if form in views else json.dumps(results.as_json(), indent=1) + "\n"
    if path == Path("-"):
        print(text, end="")
        return
    if to is None:
        _set_aside_if_unsealed(path)
        save_files(out, {path.name: text}, force=force)
    else:
        save_file(path, text, _SUFFIXES[form], force=force)
    print(f"wrote {path}")


COMMANDS = {"report": report}
