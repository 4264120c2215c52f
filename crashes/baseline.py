"""A baseline: a TOML file of known findings, each with a link and the versions in which it is expected."""

from __future__ import annotations

import json
import os
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomli_w
from packaging.specifiers import SpecifierSet
from packaging.version import Version

from qfuzz.crashes.finding import Finding, Outcome
from qfuzz.oracles.verdict import Judgement, Kind, Verdict
from qfuzz.program.errors import UsageError
from qfuzz.program.qasm import QasmError, read_source
from qfuzz.targets.compiler import CONSTRUCTION
from qfuzz.targets.settings import decode_case, encode_case

FORMAT = 1
SHIPPED = Path(__file__).parent / "known" / "baseline.toml"


@dataclass(frozen=True)
class Entry:
    """`versions` is a range such as `>=2.5.0,<2.5.1`; an empty one covers all."""

    finding: Finding
    versions: str = ""
    link: str = ""

    def covers(self, version: str) -> bool:
        """A development version or release candidate counts as the release that it leads to."""
        return SpecifierSet(self.versions).contains(Version(version).base_version, prereleases=True)


@dataclass
class Baseline:
    entries: dict[str, Entry] = field(default_factory=dict)

    def of(self, compiler: str) -> list[Entry]:
        return [entry for entry in self.entries.values() if entry.finding.compiler == compiler]

    def covering(self, identity: str, version: str) -> Entry | None:
        entry = self.entries.get(identity)
        return entry if entry is not None and entry.covers(version) else None


def choose_baseline(option: str | None) -> Baseline:
    """`--baseline`: a file, `none`, or by default the bugs that ship with qfuzz."""
    if option == "none" or (option is None and not SHIPPED.exists()):
        return Baseline()
    return read_baseline(SHIPPED if option is None else Path(option))


def read_baseline(path: Path) -> Baseline:
    if not path.is_file():
        raise UsageError(f"no baseline at {path}; make one with `qfuzz baseline {path}`, or pass --baseline none")
    try:
        document = tomllib.loads(read_source(path))
    except (QasmError, tomllib.TOMLDecodeError) as error:
        raise UsageError(f"cannot read the baseline {path}: {error}") from error
    if document.get("format") != FORMAT:
        raise UsageError(
            f"{path} is not a baseline of format {FORMAT} (it says {document.get('format')!r}); upgrade qfuzz"
        )
    if unknown := sorted(document.keys() - {"format", "finding"}):
        raise UsageError(f"{path} has an unknown key {unknown[0]!r}; each entry starts with [[finding]]")
    baseline = Baseline()
    for number, table in enumerate(document.get("finding", []), start=1):
        try:
            entry = _decode(table)
        except (KeyError, ValueError, TypeError, AttributeError, IndexError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
            raise UsageError(f"{path}: entry {number} is damaged: {cause}") from error
        baseline.entries[entry.finding.id] = entry
    return baseline


def write_baseline(path: Path, entries: Iterable[Entry]) -> None:
    ordered = sorted(entries, key=lambda entry: (entry.finding.compiler, entry.finding.component, entry.finding.id))
    tables = (f"[[finding]]\n{tomli_w.dumps(_encode(entry))}" for entry in ordered)
    draft = path.with_name(path.name + ".new")
    draft.write_text("\n".join([f"format = {FORMAT}\n", *tables]), encoding="utf-8", errors="replace")
    os.replace(draft, path)


def _encode(entry: Entry) -> dict[str, Any]:
    finding, judgement = entry.finding, entry.finding.judgement
    cases = [json.dumps(encode_case(case), separators=(",", ":")) for case in (finding.case, *finding.history)]
    table = {
        "id": finding.id,
        "compiler": finding.compiler,
        "component": finding.component,
        "kind": str(finding.kind),
        "versions": entry.versions,
        "link": entry.link,
        "seen_in": finding.version,
        "message": judgement.message[:200],
        "shape": finding.shape,
    }
    optional = {"symptom": judgement.symptom, "site": judgement.site, "history": cases[1:]}
    rate = {"hit_rate": finding.hit_rate} if finding.hit_rate < 1 else {}
    return {**table, **{key: value for key, value in optional.items() if value}, **rate, "case": cases[0]}


def _decode(table: dict[str, Any]) -> Entry:
    SpecifierSet(table.get("versions", ""))
    judgement = Judgement(
        Verdict.FAIL,
        Kind(table["kind"]),
        table.get("message", ""),
        table.get("symptom", ""),
        table.get("site", ""),
        CONSTRUCTION if table["component"] == CONSTRUCTION else None,
    )
    finding = Finding(
        str(table["id"]),
        table["compiler"],
        table["seen_in"],
        Outcome.CONFIRMED,
        judgement,
        table["component"],
        table["shape"],
        decode_case(json.loads(table["case"])),
        tuple(decode_case(json.loads(text)) for text in table.get("history", ())),
        origin="baseline",
        hit_rate=float(table.get("hit_rate", 1.0)),
        minimal=True,
    )
    return Entry(finding, table.get("versions", ""), table.get("link", ""))
