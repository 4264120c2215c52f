"""A baseline: a TOML file of known findings, each with a link and the versions in which it is expected."""

from __future__ import annotations

import functools
import json
import sys
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import tomli_w
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.version import Version

from qfuzz.crashes.finding import Finding, Outcome
from qfuzz.crashes.stored import checked
from qfuzz.crashes.text import without_local_paths
from qfuzz.crashes.trigger.needs import decode_trigger, encode_trigger
from qfuzz.oracles.verdict import Judgement, Kind, Verdict
from qfuzz.program.errors import UsageError, did_you_mean
from qfuzz.program.qasm import QasmError, read_source
from qfuzz.program.saving import update_file
from qfuzz.targets.builds import Build, assumed_build
from qfuzz.targets.compiler import CONSTRUCTION
from qfuzz.targets.registry import compiler_names
from qfuzz.targets.settings import decode_case, encode_case
from qfuzz.targets.target import COMMAND

FORMAT = 2
KNOWN = Path(__file__).parent / "known" / "baseline.toml"
_TEXT_KEYS = "id compiler component kind versions link note duplicate_of seen_in message shape symptom site case"
_KEY_TYPES: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(_TEXT_KEYS.split(), (str,)),
    "accepted_on": (list,),
    "history": (list,),
    "trigger": (list,),
    "hit_rate": (float, int),
}


def release_of(version: str) -> str:
    """A development version, release candidate or local build counts as the release that it leads to."""
    return Version(version).base_version


@dataclass(frozen=True)
class Entry:
    """`versions` is a range such as `>=2.5.0,<2.5.1`; an empty one covers all.

    One bug may reduce to several forms. Each has an entry, and all but one are the `duplicate_of` that one.
    """

    finding: Finding
    versions: str = ""
    link: str = ""
    note: str = ""
    duplicate_of: str = ""
    accepted_on: tuple[Build, ...] = ()  # with none, the release that it was seen in

    @property
    def builds(self) -> tuple[Build, ...]:
        return self.accepted_on or (assumed_build(self.finding.compiler, self.finding.version),)

    def is_accepted_on(self, build: Build) -> bool:
        return any(map(build.is_same, self.builds))

    def moved_to(self, build: Build) -> Entry:
        """Releases stay, as they can be fetched to compare with. An unpublished build gives way to the next build."""
        return replace(self, accepted_on=(*(kept for kept in self.builds if kept.published), build))

    def covers(self, version: str) -> bool:
        return SpecifierSet(self.versions).contains(release_of(version), prereleases=True)

    def closed_at(self, version: str) -> Entry:
        """With a range that ends before this version, which it covers now."""
        clauses = (clause.strip() for clause in self.versions.split(","))
        kept = [clause for clause in clauses if clause and not clause.startswith("<")]
        return replace(self, versions=",".join([*kept, f"<{release_of(version)}"]))


@dataclass
class Baseline:
    entries: dict[str, Entry] = field(default_factory=dict)

    def of(self, compiler: str) -> list[Entry]:
        return [entry for entry in self.entries.values() if entry.finding.compiler == compiler]

    def accepted_on(self, compiler: str) -> list[Build]:
        """The builds that any of this compiler's entries was accepted on, oldest first."""
        builds = dict.fromkeys(build for entry in self.of(compiler) for build in entry.builds)
        return sorted(builds, key=lambda build: Version(build.version))

    def covering(self, identity: str, version: str) -> Entry | None:
        """A duplicate comes with the link and note of its bug, unless it has its own."""
        entry = self.entries.get(identity)
        if entry is None or not entry.covers(version):
            return None
        bug = self.entries.get(entry.duplicate_of, entry)
        return replace(entry, link=entry.link or bug.link, note=entry.note or bug.note)

    def cause_of(self, identity: str) -> str:
        """The id of the bug of which this one is a further form, if it is listed as such."""
        return self.entries[identity].duplicate_of if identity in self.entries else ""

    def forms_of(self, identity: str, version: str) -> set[str]:
        """The ids of this entry's bug in this version."""
        if (entry := self.covering(identity, version)) is None:
            return set()
        bug = entry.duplicate_of or identity
        forms = (name for name, other in self.entries.items() if bug in (name, other.duplicate_of))
        return {name for name in forms if self.covering(name, version)}

    def bugs_beside(self, finding: Finding) -> list[Entry]:
        """The bugs with a form in this finding's component, of which it may be a further one. The likest come first."""
        forms = [
            entry
            for entry in self.of(finding.compiler)
            if entry.finding.component == finding.component and entry.covers(finding.version)
        ]
        forms.sort(key=lambda entry: (entry.finding.kind != finding.kind, entry.finding.shape != finding.shape))
        bugs = (self.entries.get(entry.duplicate_of, entry) for entry in forms)
        return list({bug.finding.id: bug for bug in bugs}.values())


def choose_baseline(option: str | None) -> Baseline:
    """`--baseline`: a file, `none`, or by default the upstream bugs that qfuzz has found."""
    return Baseline() if option == "none" else read_baseline(KNOWN if option is None else Path(option))


def read_baseline(path: Path) -> Baseline:
    if not path.is_file():
        raise UsageError(f"no baseline at {path}; make one with `qfuzz baseline {path}`, or pass --baseline none")
    try:
        document = tomllib.loads(read_source(path))
    except (QasmError, tomllib.TOMLDecodeError) as error:
        raise UsageError(f"cannot read the baseline {path}: {error}") from error
    if type(document.get("format")) is not int:
        raise UsageError(
            f"{path} is not a baseline, which starts with `format = {FORMAT}`; `qfuzz baseline` writes one"
        )
    if not 1 <= document["format"] <= FORMAT:
        raise UsageError(
            f"{path} is not a baseline of format {FORMAT} (it says {document.get('format')!r}); upgrade qfuzz"
        )
    if unknown := sorted(document.keys() - {"format", "finding"}):
        raise UsageError(f"{path} has an unknown key {unknown[0]!r}; each entry starts with [[finding]]")
    baseline, tables = Baseline(), document.get("finding", [])
    if not isinstance(tables, list):
        raise UsageError(f"{path}: each entry starts with [[finding]], in double brackets")
    for number, table in enumerate(tables, start=1):
        try:
            entry = _decode(table)
        except (KeyError, ValueError, TypeError, AttributeError, IndexError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
            raise UsageError(f"{path}: entry {number} is damaged: {cause}") from error
        if baseline.entries.setdefault(entry.finding.id, entry) is not entry:
            raise UsageError(f"{path}: entry {number} repeats the id {entry.finding.id!r}; keep one of the two")
    for name in sorted({entry.finding.compiler for entry in baseline.entries.values()} - {*compiler_names(), COMMAND}):
        _tell_of_unknown_compiler(path, name)
    return baseline


@functools.cache
def _tell_of_unknown_compiler(path: Path, name: str) -> None:
    """It is no error, since the compiler's plug-in may be installed only on other machines."""
    hint = did_you_mean(name, compiler_names()) or f"the compilers here are {', '.join(compiler_names())}"
    print(f"qfuzz: {path} names an unknown compiler {name!r:.60}, whose entries go unused; {hint}", file=sys.stderr)


def write_baseline(path: Path, entries: Iterable[Entry]) -> None:
    update_file(path, f"format = {FORMAT}\n{_tables(entries)}")


def amend_baseline(path: Path, before: Baseline, after: Baseline) -> None:
    """Changes the values that differ and appends the new entries, so the file's comments, order and layout stay."""
    import tomlkit

    document: Any = tomlkit.parse(read_source(path))
    document["format"] = FORMAT
    for table in document.get("finding", ()):
        old, new = before.entries[table["id"]], after.entries[table["id"]]
        if old != new:
            was = _encode(old)
            table.update({key: value for key, value in _encode(new).items() if value != was.get(key)})
    added = (entry for identity, entry in after.entries.items() if identity not in before.entries)
    text = tomlkit.dumps(document).removesuffix("\n") + "\n" + _tables(added)
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"cannot update {path} ({error}); start each of its entries with [[finding]]") from error
    update_file(path, text)


def _tables(entries: Iterable[Entry]) -> str:
    ordered = sorted(entries, key=lambda entry: (entry.finding.compiler, entry.finding.component, entry.finding.id))
    return "".join(f"\n[[finding]]\n{tomli_w.dumps(_encode(entry))}" for entry in ordered)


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
        **({"note": entry.note} if entry.note else {}),
        **({"duplicate_of": entry.duplicate_of} if entry.duplicate_of else {}),
        "seen_in": finding.version,
        **({"accepted_on": [_build_text(build) for build in entry.accepted_on]} if entry.accepted_on else {}),
        "message": without_local_paths(judgement.message)[:200],
        "shape": finding.shape,
        **({} if finding.trigger is None else {"trigger": encode_trigger(finding.trigger)}),
    }
    optional = {"symptom": judgement.symptom, "site": judgement.site, "history": cases[1:]}
    rate = {"hit_rate": finding.hit_rate} if finding.hit_rate < 1 else {}
    return {**table, **{key: value for key, value in optional.items() if value}, **rate, "case": cases[0]}


def _build_text(build: Build) -> str:
    return f"{build.version} {'published' if build.published else 'local'} {build.digest}".strip()


def _build_in(text: object, compiler: str) -> Build:
    match text.split() if isinstance(text, str) else None:
        case [version, "published" | "local" as origin, *digest] if len(digest) < 2:
            return Build(compiler, str(Version(version)), "".join(digest), origin == "published")
    raise ValueError(f'accepted_on has {text!r}; write a build as "2.6.3 published" or "2.7.0.dev0 local DIGEST"')


def _check(table: dict[str, Any]) -> None:
    """A misspelt `versions` would silently cover every version."""
    for key, value in table.items():
        if key not in _KEY_TYPES:
            raise ValueError(f"unknown key {key!r}; {did_you_mean(key, _KEY_TYPES)}".removesuffix("; "))
        if not isinstance(value, _KEY_TYPES[key]):
            wanted = {str: "text in quotes", list: "a list", float: "a number"}[_KEY_TYPES[key][0]]
            raise ValueError(f"{key} must be {wanted}, not {value!r}")
    try:
        SpecifierSet(table.get("versions", ""))
    except InvalidSpecifier:
        raise ValueError(f'versions = {table["versions"]!r} is no range; write one as ">=2.5.0,<2.5.1"') from None
    Version(table["seen_in"])
    if not 0 < table.get("hit_rate", 1) <= 1:
        raise ValueError("hit_rate must be above 0, and at most 1")


def _decode(table: dict[str, Any]) -> Entry:
    _check(table)
    case = decode_case(json.loads(table["case"]))
    judgement = Judgement(
        Verdict.FAIL,
        Kind(table["kind"]),
        table.get("message", ""),
        table.get("symptom", ""),
        table.get("site", ""),
        None if case.settings.steps else CONSTRUCTION,
    )
    finding = Finding(
        str(table["id"]),
        table["compiler"],
        table["seen_in"],
        Outcome.CONFIRMED,
        judgement,
        table["component"],
        table["shape"],
        case,
        tuple(decode_case(json.loads(text)) for text in table.get("history", ())),
        origin="baseline",
        hit_rate=float(table.get("hit_rate", 1.0)),
        minimal=True,
        trigger=decode_trigger(table["trigger"]) if "trigger" in table else None,
    )
    versions, link, note, duplicate_of = (table.get(key, "") for key in ("versions", "link", "note", "duplicate_of"))
    builds = tuple(_build_in(text, finding.compiler) for text in table.get("accepted_on", ()))
    return Entry(checked(finding), versions, link, note, duplicate_of, builds)
