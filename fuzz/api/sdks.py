"""The SDKs in this process: building their circuits, and reading them with the adapters that hosts use."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from functools import cache
from typing import Any

from qfuzz.program.errors import UsageError
from qfuzz.program.form import Program
from qfuzz.targets.host.answers import Evaluated, Raised
from qfuzz.targets.host.session import Session
from qfuzz.targets.pairing import Pairing
from qfuzz.targets.registry import compiler_class, compiler_classes, how_to_install
from qfuzz.targets.target import host_info


def adapter_of(target: str) -> Any:
    kind = compiler_class(target)
    try:
        return importlib.import_module(kind.adapter)
    except ModuleNotFoundError as error:
        raise UsageError(f"{target}: {error}; {how_to_install(kind)}") from error


@cache
def builder(target: str) -> Callable[[Program], tuple[str, Any]]:
    """The function gives a program's source and circuit, or raises `Declined` where the SDK cannot express it."""
    session = Session(adapter_of(target))
    compiler = compiler_class(target)(host_info(session.describe()))

    def build(program: Program) -> tuple[str, Any]:
        source = compiler.render(program)
        answer = session.evaluate(source, "circuit")
        if isinstance(answer, Raised):
            name = answer.classes[0]
            if name == "KeyboardInterrupt":
                raise KeyboardInterrupt
            raise RuntimeError(f"{compiler.title} cannot build a circuit: {name}: {answer.message}")
        assert isinstance(answer, Evaluated)
        return source, answer.value

    return build


def pair_up(before: Any, after: Any) -> tuple[Pairing, Any]:
    """The pairing, with the adapter of the SDK that the circuits belong to."""
    packages, titles = {cls.__module__.partition(".")[0] for cls in type(before).__mro__}, []
    for kind in compiler_classes():
        titles += [kind.title] * bool(kind.pairing)
        is_its_own = kind.pairing and not packages.isdisjoint(kind.packages)
        if is_its_own and (pairing := importlib.import_module(kind.pairing).pair(before, after)):
            return pairing, adapter_of(kind.name)
    found = " and ".join(f"{type(value).__module__}.{type(value).__name__}" for value in (before, after))
    raise TypeError(f"expected two circuits of one SDK ({', '.join(titles)}), and got {found}")
