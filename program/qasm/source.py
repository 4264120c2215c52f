"""From the bytes of a file to text, and from text to tokens."""

from __future__ import annotations

import itertools
import re
from pathlib import Path

from qfuzz.program.qasm.errors import QasmError, QasmUnsupported
from qfuzz.program.qasm.limits import MAX_BYTES, MAX_TOKENS

TOO_LARGE = f"past the size limit of {MAX_BYTES >> 20} MB"


def read_source(path: Path | str) -> str:
    """A file's text with plain newlines, from UTF-8 with or without a byte-order mark."""
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise QasmError(str(path), 0, f"cannot read the file: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise QasmUnsupported(str(path), 0, TOO_LARGE)
    try:
        return normalised(data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        line, byte = error.object.count(b"\n", 0, error.start) + 1, error.object[error.start]
        raise QasmError(str(path), line, f"not UTF-8 text (byte {byte:#x}); save the file as UTF-8") from None


def normalised(text: str) -> str:
    """Without byte-order marks and the end-of-file marks of old editors, and with plain newlines."""
    return text.replace("\ufeff", "").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _lexer(skipped: str, directive: str = "") -> re.Pattern[str]:
    """Matches what is skipped and then one token. A stray character is a token, and so is the empty end."""
    return re.compile(
        rf"""(?: {skipped} | //[^\n]* | /\*.*?\*/ )*+
        ( {directive} [^\W\d]\w* | [][(){{}},;] | 0[xX]\w* | \.?\d(?:[eE][+-]\d|[\w.])*+ | \$\d+ | "[^"\n]*"
        | '[^'\n]*' | /\*.* | -> | \+\+ | && | \|\| | (?:\*\*|<<|>>|[-+*/%&|^<>=!])=? | . | \Z )""",
        re.VERBOSE | re.DOTALL | re.MULTILINE,
    )


_PLAIN = _lexer(r"\s+")
_ANNOTATION = r"^[ \t]*+@[^\W\d]"
DIRECTIVE = re.compile(rf"(?:{_ANNOTATION}|\#?pragma\b)[^\n]*")  # a pragma or an annotation is one token
_WITH_DIRECTIVES = _lexer(rf"(?!{_ANNOTATION})[^\S\n]+ | \n", DIRECTIVE.pattern + " |")
_ONLY_IN_3 = frozenset({"qubit", '"stdgates.inc"', "@", "gphase"})


class Source:
    """The tokens of one file, which end with empty ones. Positions are unique across files: they start at `base`."""

    def __init__(self, name: str, text: str, base: int = 0, version: int | None = None) -> None:
        self.name, self.text, self.base, self._lexer = name, text, base, _PLAIN
        self.tokens: list[str] = _PLAIN.findall(text)
        if len(self.tokens) > MAX_TOKENS:
            raise QasmUnsupported(name, 0, f"past the limit of {MAX_TOKENS:,} tokens")
        self.version = version or self._version()
        if self.version == 3 and ("@" in text or "pragma" in text):
            self._lexer = _WITH_DIRECTIVES
            self.tokens.clear()
            self.tokens = _WITH_DIRECTIVES.findall(text)
        self.tokens += [""] * 4

    def _version(self) -> int:
        if self.tokens[0] == "OPENQASM":
            return 2 if self.tokens[1].startswith("2") else 3
        return 2 if "qreg" in self.tokens and _ONLY_IN_3.isdisjoint(self.tokens) else 3

    def line(self, position: int) -> int:
        """Only errors need a line, so it is found by scanning again."""
        offset = 0
        for match in itertools.islice(self._lexer.finditer(self.text), position - self.base + 1):
            if match[1]:
                offset = match.start(1)
        return self.text.count("\n", 0, offset) + 1
