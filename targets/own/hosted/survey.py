"""Imports a user's `module:Name`, and says what it is.

`python survey.py ARGUMENTS` prints the answers, in an interpreter that has loaded no SDK yet. Both are JSON.
"""

from __future__ import annotations

import contextlib
import hashlib
import importlib
import inspect
import json
import os
import sys
import traceback
import typing
from collections.abc import Sequence
from pathlib import Path
from typing import Any

ATTRIBUTE = "qfuzz_contract"


class Sdk(typing.NamedTuple):
    """From a compiler's `own_passes`. `classes` are the names of its forms of pass."""

    target: str
    package: str
    circuit_class: str
    sample: str
    classes: Sequence[str]
    described: str


class Unusable(Exception):
    pass


def survey(
    rows: Sequence[Any], folder: str, names: Sequence[str], target: str = "", calls: bool = True
) -> dict[str, dict[str, Any]]:
    """For each name, an `error`, or its `target`, `form`, `contract`, `files`, `digest` and whether it is `made`.

    Without `calls`, a function whose SDK is plain is not tried on a circuit.
    """
    sys.path.insert(0, folder)
    answers, sdks = {}, [Sdk(*row) for row in rows]
    for name in names:
        try:
            answers[name] = _describe(sdks, name, folder, target, calls)
        except Unusable as reason:
            answers[name] = {"error": " ".join(str(reason).split())[:500]}
    return answers


def _describe(sdks: Sequence[Sdk], name: str, folder: str, target: str, calls: bool) -> dict[str, Any]:
    named = value = _load(name, folder)
    made = _known_form(sdks, value) is None and _makes_a_pass(value)
    if made:
        try:
            value = named()
        except (Exception, SystemExit) as error:
            fix = "name an instance, or a function without arguments that makes one"
            raise Unusable(f"{name}() raised {type(error).__name__}: {error}; {fix}") from error
    known = _known_form(sdks, value)
    if known is None and not (callable(value) and _accepts(value, "circuit")):
        wanted = ", ".join(sdk.described for sdk in sdks if sdk.described) + " or a function from circuit to circuit"
        raise Unusable(f"{name} {'returns' if made else 'is'} {_kind_of(value)}, not {wanted}")
    sdk, form = known or (_sdk_of_function(sdks, name, value, target, calls), "function")
    if target and sdk.target != target:
        raise Unusable(f"{name} is for {sdk.target}, not {target}; use --target {sdk.target}")
    contract = getattr(named, ATTRIBUTE, None) or getattr(value, ATTRIBUTE, "")
    if not isinstance(contract, str):
        raise Unusable(f"{name}.{ATTRIBUTE} must be a string, such as 'phase features=+symbols'")
    files = own_files(name, folder, [sdk.package for sdk in sdks])
    digest = hashlib.sha256(b"".join(Path(file).read_bytes() for file in files.values())).hexdigest()
    return {"target": sdk.target, "form": form, "made": made, "contract": contract, "digest": digest, "files": files}


def _load(name: str, folder: str) -> Any:
    module_name, _, attribute = name.partition(":")
    try:
        module = importlib.import_module(module_name)
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{module_name}.".startswith(f"{error.name}."):
            raise Unusable(f"no module {module_name!r} in {folder}, or installed for {sys.executable}") from error
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.name == "<module>"]
        where = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
        raise Unusable(f"{module_name} does not import: {type(error).__name__}: {error}{where}") from error
    if not hasattr(module, attribute):
        own = [key for key, value in vars(module).items() if getattr(value, "__module__", None) == module_name]
        hint = f"; it defines {', '.join(own[:8])}" if own else ""
        raise Unusable(f"{getattr(module, '__file__', module_name)} has no {attribute!r}{hint}")
    return getattr(module, attribute)


def _is_a(value: Any, package: str, class_name: str) -> bool:
    return any(cls.__name__ == class_name and _package(cls) == package for cls in type(value).__mro__)


def _package(value: Any) -> str:
    name = value.__name__ if inspect.ismodule(value) else getattr(value, "__module__", None)
    return str(name).partition(".")[0]


def _known_form(sdks: Sequence[Sdk], value: Any) -> tuple[Sdk, str] | None:
    return next(((sdk, base) for sdk in sdks for base in sdk.classes if _is_a(value, sdk.package, base)), None)


def _kind_of(value: Any) -> str:
    return "a function with other arguments" if inspect.isfunction(value) else f"of type {type(value).__name__}"


def _accepts(function: Any, *arguments: Any) -> bool:
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError:
        return False
    except ValueError:  # native code without a signature
        return True
    return True


def _makes_a_pass(value: Any) -> bool:
    if inspect.isclass(value):
        return True
    return callable(value) and _accepts(value)


def _sdk_of_function(sdks: Sequence[Sdk], name: str, function: Any, target: str, calls: bool) -> Sdk:
    """By its annotations, else by what it does with a small circuit of each SDK that it may mean."""
    annotated = []
    with contextlib.suppress(NameError, TypeError, AttributeError):  # annotations need not be resolvable
        hints = typing.get_type_hints(function if inspect.isroutine(function) else function.__call__)
        annotated = [sdk for sdk in sdks if sdk.package in map(_package, hints.values())]
    asked = [sdk for sdk in sdks if sdk.target == target]
    loaded = [sdk for sdk in sdks if sdk.package in sys.modules]
    candidates = annotated if len(annotated) == 1 else asked or loaded or sdks
    for sdk in candidates if calls or len(candidates) > 1 else ():
        try:
            made: dict[str, Any] = {}
            exec(sdk.sample, made)
            result = function(made["circuit"])
        except (Exception, SystemExit):  # with one candidate this may be a bug, which the campaign reports
            continue
        if _is_a(result, sdk.package, sdk.circuit_class):
            return sdk
        if len(candidates) == 1:
            raise Unusable(f"{name} must return a {sdk.target} circuit, and its result is {_kind_of(result)}")
    if len(candidates) > 1:
        choices = ", ".join(sdk.target for sdk in sdks)
        raise Unusable(f"cannot tell whose circuits {name} takes; add --target with one of {choices}")
    return candidates[0]


def own_files(name: str, folder: str, others: Sequence[str]) -> dict[str, str]:
    """Of the loaded modules that are the user's: the named one's package, and whatever else came from the folder."""
    files, package = {}, name.partition(":")[0].partition(".")[0]
    for module_name, module in sorted(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        top = module_name.partition(".")[0]
        if not isinstance(file, str) or top in ("qfuzz", *others) or not os.path.isfile(file):
            continue
        if top == package or file.startswith(os.path.join(folder, top)):
            files[module_name] = file
    return files


if __name__ == "__main__":
    report = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # the user's module may print
    rows, folder, names = json.loads(sys.argv[1])
    json.dump(survey(rows, folder, names, calls=False), report)
    report.flush()
    os._exit(0)  # nor may its threads keep us waiting
