"""Sets the probes that a campaign met against all that the compiler has."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from qfuzz.program.errors import UsageError
from qfuzz.store.database import Store
from qfuzz.store.reached import load_reached
from qfuzz.store.tally import Version
from qfuzz.targets.environments import cached_releases
from qfuzz.targets.host.answers import Evaluated
from qfuzz.targets.host.reach.probes import is_inside
from qfuzz.targets.target import Target, cause_of

INVENTORY_SECONDS = 300.0


class Share(NamedTuple):
    met: int
    total: int

    @staticmethod
    def of(flags: Iterable[bool]) -> Share:
        listed = list(flags)
        return Share(sum(listed), len(listed))

    @property
    def missed(self) -> int:
        return self.total - self.met


@dataclass(frozen=True)
class Function:
    """`runs` pairs each probe's mark with its statements' lines. A compiled function has no lines and no file."""

    reached: Collection[str]
    module: str
    name: str
    runs: Sequence[tuple[int, Sequence[int]]]
    arguments: Sequence[str]
    is_public: bool
    doc: str
    file: str = ""

    def _has_met(self, mark: int | str) -> bool:
        return f"{self.module}:{self.name}:{mark}" in self.reached

    @cached_property
    def is_met(self) -> bool:
        return any(self._has_met(mark) for mark, _ in self.runs)

    @cached_property
    def statements(self) -> list[tuple[int, bool]]:
        """Each with its line, and whether it ran."""
        return sorted((line, self._has_met(mark)) for mark, lines in self.runs for line in lines)

    @property
    def unrun_lines(self) -> list[int]:
        return [line for line, ran in self.statements if not ran]

    @property
    def unmet_arguments(self) -> list[str]:
        return [name for name in self.arguments if not self._has_met(name)]


@dataclass(frozen=True)
class Part:
    """A package or a module, with all that is inside it."""

    name: str
    functions: Sequence[Function]

    def within(self, *names: str) -> Part:
        return Part(", ".join(names), [one for one in self.functions if is_inside(one.module, names)])

    @cached_property
    def classes(self) -> dict[str, bool]:
        """A public class is met once any of its own methods has run."""
        met = {_class_of(one) for one in self.functions if one.is_met}
        return {_class_of(one): _class_of(one) in met for one in self.functions if one.is_public and "." in one.name}

    @cached_property
    def shares(self) -> dict[str, Share]:
        public = [one for one in self.functions if one.is_public]
        return {
            "statements": Share.of(ran for one in self.functions for _, ran in one.statements),
            "functions": Share.of(one.is_met for one in public),
            "classes": Share.of(self.classes.values()),
            "arguments": Share.of(name not in one.unmet_arguments for one in public for name in one.arguments),
        }

    def split(self, depth: int | None = None) -> list[Part]:
        """Into modules, or into the packages of this depth. The largest gap comes first."""
        groups = defaultdict(list)
        for function in self.functions:
            groups[".".join(function.module.split(".")[:depth])].append(function)
        parts = (Part(name, functions) for name, functions in sorted(groups.items()))
        return sorted(parts, key=lambda part: -part.gap)

    @property
    def gap(self) -> int:
        """In statements, of which a compiled function counts as one."""
        return self.shares["statements"].missed + sum(not (one.file or one.is_met) for one in self.functions)

    def as_json(self) -> dict[str, Any]:
        return {"name": self.name, **{measure: share._asdict() for measure, share in self.shares.items()}}


def _class_of(function: Function) -> str:
    return f"{function.module}.{function.name.partition('.')[0]}"


@dataclass(frozen=True)
class Reach:
    version: Version
    whole: Part
    declared_areas: Sequence[str]

    @property
    def areas(self) -> list[Part]:
        return [self.whole.within(area) for area in self.declared_areas] or self.whole.split(2)

    @property
    def measured(self) -> Part:
        return Part("total", [function for area in self.areas for function in area.functions])

    @property
    def other_areas(self) -> list[Part]:
        inside = set(map(id, self.measured.functions))
        return Part("", [one for one in self.whole.functions if id(one) not in inside]).split(2)


def measure(target: Target, reached: Collection[str]) -> Reach:
    kind = target.kind
    target.host.refresh()  # a process that has recorded holds wrappers in place of the compiled functions
    call = f"inventory({kind.probed_packages()!r}, {kind.areas!r})"
    answer = target.evaluate("from qfuzz.targets.host.reach.inventory import inventory", call, INVENTORY_SECONDS)
    if not isinstance(answer, Evaluated):
        raise UsageError(f"cannot list the functions of {target.spec}: {cause_of(answer)}")
    functions = [Function(reached, **fields) for fields in answer.value]
    return Reach(Version(target.compiler.name, target.version), Part(kind.name, functions), kind.areas)


def measure_campaign(store: Store, targets: Sequence[str] = ()) -> list[Reach]:
    """Of these targets, or else of each version that the campaign recorded. A stored interpreter is never run."""
    reached, found = load_reached(store), []
    if not reached:
        raise UsageError(f"the campaign in {store.folder} has recorded no reach; `qfuzz run` on a compiler records it")
    recorded = ", ".join(f"{' '.join(version)!a:.80}" for version in sorted(reached))
    releases = {f"{name}=={version}": name for name, version in sorted(reached)}
    for text in targets or dict.fromkeys(one if one in cached_releases() else name for one, name in releases.items()):
        with Target(text) as target:
            if (version := Version(target.compiler.name, target.version)) not in reached:
                hint = "name one of these with --target NAME==VERSION or NAME@PYTHON"
                raise UsageError(f"{text} is version {target.version}, and the campaign has {recorded}; {hint}")
            found.append(measure(target, reached[version]))
    return found


def unmet_names(store: Store, target: Target) -> dict[str, str]:
    """The docstring of each public function in the target's areas that the campaign has not called, by its full name.

    A class stands for its constructor. This takes a few CPU seconds of the target's host.
    """
    reach = measure(target, load_reached(store).get(Version(target.compiler.name, target.version), set()))
    unmet = (one for one in reach.measured.functions if one.is_public and not one.is_met)
    return {f"{one.module}.{one.name.partition('#')[0]}".removesuffix(".__init__"): one.doc for one in unmet}
