"""What a changed file's name tells: whether it is code, and which subjects are named like it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from pathlib import PurePosixPath

from qfuzz.changed.diff import ChangedFile

LEAST_LIKENESS = 0.5
STEM = 6  # letters, so that `commutation` is `Commutative`
_NATIVE = {".rs", ".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".hxx", ".tpp", ".cu", ".pyx", ".pxd"}
_PROSE = {".md", ".rst", ".ipynb", ".png", ".jpg", ".svg", ".pdf", ".pyi", ".pyc", ".bib"}
_TEST = re.compile(r"test_.*|.*_tests?|tests?|conftest")
_AUXILIARY_FOLDER = re.compile(
    r"\.\w+|(prop)?tests?|.*test_data|docs?|releasenotes|examples?|(dev_)?tools|benchmarks?|benches|check"
)
_HOUSEKEEPING = re.compile(
    r"\..*|[A-Z_]+(\.txt|\.in)?|Makefile|Dockerfile|setup\.py|noxfile\.py|.*\.(ya?ml|ini|cfg|cff)|asv.*|.*-dev\.txt"
)
_UNTELLING_STEMS = {"mod", "lib", "main", "__init__"}
_FILLERS = {"pass", "passes", "py", "run", "the", "to", "and", "of", "synth"}
_FUNCTION = re.compile(r"\bfn (\w+)|(\w+)\s*\(")


def is_native(path: PurePosixPath) -> bool:
    return path.suffix in _NATIVE


def is_prose_or_test(path: PurePosixPath) -> bool:
    return path.suffix in _PROSE or bool(_TEST.fullmatch(path.stem))


def is_auxiliary(path: PurePosixPath) -> bool:
    """Of a file that no target has installed. Whatever is not plainly beside the compiler counts as part of it."""
    in_folder = not path.is_absolute() and any(map(_AUXILIARY_FOLDER.fullmatch, path.parent.parts))
    return in_folder or is_prose_or_test(path) or bool(_HOUSEKEEPING.fullmatch(path.name))


def names_of(file: ChangedFile) -> set[str]:
    """Its own, also after its folder's, and those of the functions that its hunks are in."""
    path = file.path
    own = set() if path.stem in _UNTELLING_STEMS else {path.stem, f"{path.parent.name} {path.stem}"}
    return own | {found[1] or found[2] for edit in file.edits if (found := _FUNCTION.search(edit.heading))}


def likeness(names: Iterable[str], others: Iterable[str]) -> float:
    """The largest share of words that a name of each side has in common, or 0 where that is too little to go by."""
    ours, theirs = {_words(name) for name in names}, {_words(name) for name in others}
    best = max((len(one & other) / len(one | other) for one in ours if one for other in theirs), default=0.0)
    return best if best >= LEAST_LIKENESS else 0.0


@cache
def _words(name: str) -> frozenset[str]:
    words = (word.lower() for word in re.findall(r"\d+[qQ]?|[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name))
    return frozenset(word.removesuffix("s")[:STEM] for word in words if word not in _FILLERS)
