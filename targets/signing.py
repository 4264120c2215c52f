"""Tells what this user stored from what came with a stranger's folder, by a key that is kept outside every folder."""

from __future__ import annotations

import contextlib
import functools
import hmac
import secrets
import tempfile
from pathlib import Path

import platformdirs


@functools.cache
def _key_in(folder: Path) -> bytes:
    """Where none can be kept, it lasts for this process, and what was signed with it is a stranger's afterwards."""
    path, fresh = folder / "signing-key", secrets.token_bytes(32)
    with contextlib.suppress(OSError):
        if not path.exists():
            folder.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=folder, buffering=0) as draft, contextlib.suppress(FileExistsError):
                draft.write(fresh)
                path.hardlink_to(draft.name)  # whole or not at all, and the first of two processes wins
        if len(key := path.read_bytes()) == len(fresh):
            return key
    return fresh


def signature(purpose: str, text: str) -> str:
    """`purpose` keeps a signature of one kind of text from serving for another."""
    message = f"{purpose}\0{text}".encode(errors="surrogatepass")
    return hmac.new(_key_in(platformdirs.user_state_path("qfuzz")), message, "sha256").hexdigest()


def is_signed(purpose: str, text: str, claimed: object) -> bool:
    return isinstance(claimed, str) and claimed.isascii() and hmac.compare_digest(signature(purpose, text), claimed)
