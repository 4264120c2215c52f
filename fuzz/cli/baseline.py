"""`qfuzz baseline`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Argument

from qfuzz.cli import flags
from qfuzz.cli.settings import SettingsFile


def baseline(
    file: Annotated[Path, Argument(metavar="FILE", help="The baseline to make or update.")],
    settings: SettingsFile = None,
    out: flags.Out = Path("qfuzz-out"),
    as_json: flags.Json = False,
) -> None:
    """Accept a campaign's findings as known, and close the version range of those that are fixed."""
    from qfuzz.crashes.baseline import Baseline, amend_baseline, read_baseline, write_baseline
    from qfuzz.crashes.text import one_line
    from qfuzz.regress.baselining import update_baseline
    from qfuzz.store.database import Store

    is_new = not (file.exists() and file.stat().st_size)
    before = Baseline() if is_new else read_baseline(file)
    known = Baseline(dict(before.entries))
    with Store(out) as store:
        edits = update_baseline(known, store)
    is_written = is_new or known != before
    if is_new:
        write_baseline(file, known.entries.values())
    elif is_written:
        amend_baseline(file, before, known)
    if as_json:
        changes = [{"id": edit.entry.finding.id, "action": edit.action, "detail": edit.detail} for edit in edits]
        flags.print_json({"file": str(file), "entries": len(known.entries), "changes": changes})
        return
    for edit in edits:
        finding = edit.entry.finding
        print(f"{edit.action:8}  {finding.id}  {one_line(f'{finding.kind} in {finding.component}: {edit.detail}')}")
    count = len(known.entries)
    print(f"{file}: {count:,} {'entry' if count == 1 else 'entries'}{'' if is_written else ', unchanged'}")


COMMANDS = {"baseline": baseline}
