"""The text after `cmd:`."""

from __future__ import annotations

import hashlib
import os
import re
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path

from qfuzz.targets.client import TargetError, host_environment
from qfuzz.targets.masking import PLACEHOLDER, conceal, hide

_EXAMPLE = "as in 'cmd:mycc {in} {out}'"
INTERPRETERS = re.compile(r"(python|pypy|node|ruby|perl|julia|java|sh|bash)[\d.]*")
_SHELL_OPERATORS = frozenset({"|", "||", "&&", ";", "<", ">", ">>", "2>"})


def split_command(text: str) -> list[str]:
    try:
        words = shlex.split(text)
    except ValueError as error:
        raise TargetError(f"cannot split the command {hide(text)!r}: {str(error).lower()}") from None
    if not any("{in}" in word for word in words[1:]):
        raise TargetError(f"the command {hide(text)!r} needs a program and {{in}} for its input file, {_EXAMPLE}")
    if operators := _SHELL_OPERATORS.intersection(words):
        raise TargetError(f"no shell runs the command, so {min(operators)!r} does nothing; put it in a script")
    return words


@dataclass(frozen=True)
class CommandLine:
    """`words` start with the program's full path, and run in `folder`."""

    words: tuple[str, ...]
    folder: str

    @staticmethod
    def find(text: str, folder: str) -> CommandLine:
        first, *rest = split_command(conceal(text))
        if missing := set(PLACEHOLDER.findall(" ".join(rest))) - host_environment().keys():
            fix = "no compiler gets it, so use another" if min(missing) in os.environ else "set it"
            raise TargetError(f"the command takes a value from the variable {min(missing)}; {fix}")
        if not os.path.isdir(folder):
            raise TargetError(f"the command ran in {folder}, which is gone")
        path = os.path.join(folder, os.path.expanduser(first))
        program = shutil.which(path if os.sep in first else first)
        if program is None and os.path.isfile(path):
            fix = f"write ./{first}" if os.access(path, os.X_OK) else "make it executable, or name its interpreter"
            raise TargetError(f"cannot run {first!r}; {fix}")
        if program is None:
            raise TargetError(f"no command {first!r} {f'in {folder}' if os.sep in first else 'on the PATH'}")
        return CommandLine((os.path.abspath(program), *rest), folder)

    @property
    def files(self) -> list[Path]:
        return [Path(self.folder, word) for word in self.words if os.path.isfile(os.path.join(self.folder, word))]

    @property
    def portable_words(self) -> list[str]:
        """With `{folder}` and `{home}` for those paths, which a reproducer must not hold."""
        places = {os.path.expanduser("~"): "{home}", self.folder: "{folder}"}
        words = list(self.words)
        for path in sorted(places, key=len, reverse=True):
            if path.strip(os.sep):
                words = [re.sub(rf"(?<![\w./}}-]){re.escape(path)}(?![\w.-])", places[path], word) for word in words]
        return words

    @property
    def landmarks(self) -> list[str]:
        """The files by which a reproducer knows the folder."""
        return [str(path.relative_to(self.folder)) for path in self.files if path.is_relative_to(self.folder)]

    @property
    def name(self) -> str:
        """That of the script, where the program is its interpreter."""
        program, *scripts = self.files
        if INTERPRETERS.fullmatch(program.name) and self.words[1] == "-m":
            return self.words[2]
        return (scripts[0] if scripts and INTERPRETERS.fullmatch(program.name) else program).name

    def digest(self, stated: str) -> str:
        """Changes with the words, the files that they name, and what the user stated."""
        digest = hashlib.sha256("\0".join([*self.words[1:], stated]).encode(errors="replace"))
        for path in self.files:
            if os.access(path, os.R_OK):
                with path.open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()[:7]
