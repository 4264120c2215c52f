"""Reads a unified diff, as `git diff`, `git format-patch` and `diff -u` write it."""

from __future__ import annotations

import codecs
import itertools
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from qfuzz.program.errors import UsageError

MOST_BYTES = 32 << 20
CONTEXT = 3  # lines kept on each side of an edit
_HUNK = re.compile(r"@@ -\d+(?:,(\d+))? \+(\d+)(?:,(\d+))? @@ ?(.*)")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_GIT_NEW_PATH = re.compile(r'diff --git (?:.* ("b/.*"|b/.*)|\S+ (\S+))$')
_NO_FILE = "/dev/null"
_HOW = "make one with `git diff BASE > FILE`"


@dataclass(frozen=True)
class Edit:
    """A run of changed lines. `before` and `after` are its neighbours in the new file."""

    line: int  # in the new file, from 1: the first added line, or the one that follows a removal
    removed: tuple[str, ...]
    added: tuple[str, ...]
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    heading: str = ""  # the function that the hunk's header names


@dataclass(frozen=True)
class ChangedFile:
    """A file that is only renamed, or is binary, has no edits."""

    path: PurePosixPath
    edits: tuple[Edit, ...] = ()
    is_deleted: bool = False


@dataclass(frozen=True)
class Diff:
    files: tuple[ChangedFile, ...]


def read_diff(path: Path) -> Diff:
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
        if len(data) > MOST_BYTES:
            raise UsageError(f"it is larger than {MOST_BYTES >> 20} MB; run without --changed")
        # A diff holds its files' bytes, in whatever encodings they have. PowerShell's `>` writes UTF-16.
        return parse_diff(data.decode("utf-16" if data.startswith(codecs.BOM_UTF16_LE) else "utf-8-sig", "replace"))
    except OSError as error:
        raise UsageError(f"--changed {path}: {error.strerror}") from error
    except UsageError as error:
        raise UsageError(f"--changed {path}: {error}") from None


def parse_diff(text: str) -> Diff:
    if not text.strip():
        raise UsageError(f"it is empty; {_HOW}")
    end = "\n" if "\n" in text else "\r"
    lines = deque(line.rstrip("\r") for line in _COLOUR.sub("", text).removesuffix(end).split(end))
    files: list[ChangedFile] = []
    is_announced = False  # by git's own header, which is all that a renamed or binary file has
    while lines:
        line = lines.popleft()
        if line.startswith(("diff --cc ", "diff --combined ")):
            raise UsageError(f"it is the combined diff of a merge; {_HOW}")
        if header := _GIT_NEW_PATH.match(line):
            files.append(ChangedFile(_path(header[1] or header[2])))
            is_announced = True
        elif is_announced and line.startswith("deleted file mode"):
            files[-1] = ChangedFile(files[-1].path, is_deleted=True)
        elif line.startswith("--- ") and lines and lines[0].startswith("+++ "):
            old, new = line[4:], lines.popleft()[4:]
            if is_announced:
                files.pop()
            files.append(_read_file(_path(old), _path(new), lines))
            is_announced = False
        elif _HUNK.match(line):
            raise UsageError(f"the hunk {line[:60]!r} belongs to no file, or the one before it is damaged")
        elif line.startswith("Only in "):
            raise UsageError(f"it leaves out a file ({line[:100]}); give `diff` the option -N")
    if not files:
        raise UsageError(f"it is not a unified diff; {_HOW}")
    return Diff(tuple(files))


def _path(field: str) -> PurePosixPath:
    name = field.partition("\t")[0].strip()
    if name.startswith('"'):  # git quotes unusual names as C does
        name = codecs.escape_decode(name.strip('"').encode(), "replace")[0].decode(errors="replace")
    return PurePosixPath(re.sub(r"^b/", "", name.replace("\\", "/")))


def _read_file(old: PurePosixPath, new: PurePosixPath, lines: deque[str]) -> ChangedFile:
    is_deleted = str(new) == _NO_FILE
    path = PurePosixPath(re.sub(r"^a/", "", str(old))) if is_deleted else new
    if not lines or not _HUNK.match(lines[0]):
        raise UsageError(f"the changes to {path} are missing")
    edits: list[Edit] = []
    while lines and (header := _HUNK.match(lines[0])):
        lines.popleft()
        old_count, new_count = int(header[1] or 1), int(header[3] or 1)
        body = _read_hunk(lines, old_count, new_count, path)
        edits += _edits(body, int(header[2]) + (new_count == 0), header[4])
    return ChangedFile(path, () if is_deleted else tuple(edits), is_deleted)


def _read_hunk(lines: deque[str], old_count: int, new_count: int, path: PurePosixPath) -> list[str]:
    body = []
    while old_count > 0 or new_count > 0 or (lines and lines[0].startswith("\\")):
        line = (lines.popleft() or " ") if lines else "?"  # editors strip the space of an empty context line
        if line[0] not in " +-\\":
            raise UsageError(f"a hunk of {path} is cut short")
        if line[0] != "\\":
            old_count, new_count = old_count - (line[0] != "+"), new_count - (line[0] != "-")
            body.append(line)
    return body


def _edits(body: list[str], start: int, heading: str) -> Iterator[Edit]:
    new_side, at = tuple(line[1:] for line in body if line[0] != "-"), 0
    for is_context, group in itertools.groupby(body, lambda line: line[0] == " "):
        run = list(group)
        kept = tuple(line[1:] for line in run if line[0] != "-")
        if not is_context:
            removed = tuple(line[1:] for line in run if line[0] == "-")
            before, after = new_side[max(0, at - CONTEXT) : at], new_side[at + len(kept) : at + len(kept) + CONTEXT]
            yield Edit(start + at, removed, kept, before, after, heading)
        at += len(kept)
