"""Finds the installed file that a diff's path stands for, whatever folders lead that path."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from qfuzz.targets.host.answers import Located
from qfuzz.targets.target import Target

LIMIT = 30.0


class Installation:
    """The compiler's packages, and any other module in its host that one of these paths names, such as a user's."""

    def __init__(self, target: Target, paths: Iterable[PurePosixPath]) -> None:
        names = {part for path in paths for part in (*path.parent.parts, path.stem) if part.isidentifier()}
        answer = target.host.ask_once("locate", LIMIT, names=sorted(names))
        assert isinstance(answer, Located), answer
        self._packages = set(answer.compiler)
        self._by_name: defaultdict[str, list[tuple[tuple[str, ...], Path]]] = defaultdict(list)
        self.has_native_code = not self._packages  # a command may be written in anything
        for name, root in ((name, Path(root)) for name, root in answer.places):
            for file in root.rglob("*") if root.is_dir() else [root]:
                self._by_name[file.name].append((file.relative_to(root.parent).parts, file))
                self.has_native_code |= name in self._packages and file.suffix in (".so", ".pyd")

    @property
    def is_opaque(self) -> bool:
        """Whether the compiler runs outside the host, where nothing can be traced."""
        return not self._packages

    def would_hold(self, path: PurePosixPath) -> bool:
        return not self._packages.isdisjoint(path.parent.parts)

    def has(self, path: PurePosixPath) -> bool:
        return any(path.parts[-len(parts) :] == parts for parts, _ in self._by_name[path.name])

    def namesakes(self, path: PurePosixPath) -> list[Path]:
        """The files that the path may mean, the likeliest first. A diff made inside a package lacks its name."""

        def shared_tail(parts: tuple[str, ...]) -> int:
            pairs = zip(reversed(parts), reversed(path.parts), strict=False)
            return len(list(itertools.takewhile(lambda pair: pair[0] == pair[1], pairs)))

        ranked = sorted(self._by_name[path.name], key=lambda found: -shared_tail(found[0]))
        return [file for parts, file in ranked if shared_tail(parts) == len(parts) or not self.has(path)]
