"""The one rule for writing files: nothing is replaced without `force`, unless qfuzz wrote it and nobody has edited it.

A written file ends with a seal, the digest of the rest of it. So the file itself says whether it is unedited, on any
machine and in any checkout.
"""

from __future__ import annotations

import hashlib
import os
import re
import secrets
import shutil
from collections.abc import Mapping
from pathlib import Path

from qfuzz.program.errors import UsageError

_MARK = "unedited qfuzz output "
_SEAL = re.compile(f"(?<={_MARK})[0-9a-f]{{16}}")
_COMMENTS = {".py": "# {}", ".qasm": "// {}", **dict.fromkeys((".md", ".html", ".xml"), "<!-- {} -->")}


def sealed(text: str, suffix: str) -> str:
    """`suffix` names the language. JSON has no comments, so its object gets a last key."""
    if suffix == ".json":
        head, tail = f'{text.rstrip().removesuffix("}").rstrip()},\n "seal": "{_MARK}', '"\n}\n'
    else:
        opening, closing = _COMMENTS[suffix].split("{}")
        head, tail = f"{text.rstrip()}\n\n{opening}{_MARK}", f"{closing}\n"
    return head + _digest(head + tail) + tail


def _digest(text: str) -> str:
    """A checkout or a commit hook may change the ends of lines, which is no edit."""
    lines = "\n".join(line.rstrip() for line in text.rstrip().splitlines())
    return hashlib.sha256(lines.encode(errors="replace")).hexdigest()[:16]


def _objection(path: Path, text: str = "") -> str | None:
    """Why replacing this file would lose something. An empty one holds nothing, nor one that says `text` already."""
    held = path.read_text(encoding="utf-8-sig", errors="replace")
    if not (seals := list(_SEAL.finditer(held))):
        return None if _digest(held) in (_digest(""), _digest(text)) else "holds something that qfuzz has not sealed"
    seal = seals[-1]
    return None if seal[0] == _digest(held[: seal.start()] + held[seal.end() :]) else "was edited since qfuzz wrote it"


def has_seal(text: str) -> bool:
    return _SEAL.search(text) is not None


def is_unedited(path: Path) -> bool:
    """Whether qfuzz wrote this file, and it is still as written."""
    return path.is_file() and path.stat().st_size > 0 and _objection(path) is None


def _is_stream(path: Path) -> bool:
    """/dev/stdout may lead to a plain file, which the shell holds open."""
    return path.is_char_device() or path.is_fifo() or path.parent in (Path("/dev"), Path("/dev/fd"))


def _check(path: Path, force: bool, text: str = "") -> None:
    folder = next(parent for parent in path.absolute().parents if os.path.lexists(parent))
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise UsageError(f"cannot write to {path}: {folder} is not a folder that you may write to")
    if path.is_symlink():
        objection: str | None = "is a symbolic link"
    elif not path.exists():
        return
    elif not path.is_file() or not os.access(path, os.W_OK):
        raise UsageError(f"cannot write to {path}: it is {'read-only' if path.is_file() else 'not a file'}")
    else:
        objection = None if force else _objection(path, text)
    if objection and not force:
        raise UsageError(f"{path} {objection}, so nothing was written; name another place, or pass --force")


def _followed(path: Path) -> Path:
    return Path(os.path.realpath(path)) if path.is_symlink() else path


def _replace(path: Path, text: str) -> None:
    """All or nothing, by way of a draft whose name no file has."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".qfuzz-{secrets.token_hex(8)}")
    try:
        with draft.open("x", encoding="utf-8", errors="replace") as file:
            file.write(text)
        if path.is_file() and not path.is_symlink():
            shutil.copymode(path, draft)
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def check_file(path: Path, *, force: bool = False) -> None:
    """Raises `UsageError` if `save_file` would. For use before long work."""
    if not _is_stream(path):
        _check(_followed(path), force)


def save_file(path: Path, text: str, suffix: str, *, force: bool = False) -> None:
    """To a path that the user named. A symbolic link stays, and the rule holds for the file that it leads to."""
    if _is_stream(path):
        with path.open("a", encoding="utf-8", errors="replace") as stream:
            stream.write(text)
    else:
        _check(_followed(path), force, text)
        _replace(_followed(path), sealed(text, suffix))


def update_file(path: Path, text: str) -> None:
    """For a file that the user named and may edit, when `text` keeps those edits. It gets no seal."""
    _check(_followed(path), force=True)
    _replace(_followed(path), text)


def check_files(folder: Path, texts: Mapping[str, str], *, force: bool = False) -> None:
    """Raises `UsageError` if `save_files` would."""
    for name, text in texts.items():
        if Path(name).name != name:
            raise UsageError(f"{name!r} cannot be the name of a file in {folder}")
        _check(folder / name, force, text)


def save_files(folder: Path, texts: Mapping[str, str], *, force: bool = False) -> list[Path]:
    """Under names that qfuzz chose; if one is refused, none is written.

    The user has not named a link that stands there, so it is never followed: `force` replaces the link itself.
    """
    check_files(folder, texts, force=force)
    for name, text in texts.items():
        _replace(folder / name, sealed(text, Path(name).suffix))
    return [folder / name for name in texts]
