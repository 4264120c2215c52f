"""Imports a user's `module:Name`, and says what it is.

`python survey.py FOLDER NAME...` prints the answers as JSON, in an interpreter that has loaded no SDK yet.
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
SDKS = {"qiskit": "qiskit", "pytket": "tket", "cirq": "cirq"}  # package: target
_FORMS = (
    ("qiskit", "AnalysisPass", "analysis"),
    ("qiskit", "BasePass", "pass"),
    ("qiskit", "BasePassManager", "manager"),
    ("pytket", "SequencePass", "sequence"),
    ("pytket", "RepeatPass", "sequence"),
    ("pytket", "BasePass", "pass"),
    ("pytket", "Transform", "transform"),
)
_CIRCUITS = {"qiskit": "QuantumCircuit", "pytket": "Circuit", "cirq": "AbstractCircuit"}
_WANTED = "a Qiskit pass or pass manager, a TKET pass, a Cirq transformer or a function from circuit to circuit"


class Unusable(Exception):
    pass


def survey(folder: str, names: Sequence[str], target: str = "", calls: bool = True) -> dict[str, dict[str, Any]]:
    """For each name, an `error`, or its `target`, `form`, `contract`, `digest` and whether a call has it `made`.

    Without `calls`, a function whose SDK is plain is not tried on a circuit.
    """
    sys.path.insert(0, folder)
    answers = {}
    for name in names:
        try:
            answers[name] = _describe(name, folder, target, calls)
        except Unusable as reason:
            answers[name] = {"error": " ".join(str(reason).split())[:500]}
    return answers


def _describe(name: str, folder: str, target: str, calls: bool) -> dict[str, Any]:
    named = value = _load(name, folder)
    made = _known_form(value) is None and _makes_a_pass(value)
    if made:
        try:
            value = named()
        except (Exception, SystemExit) as error:
            fix = "name an instance, or a function without arguments that makes one"
            raise Unusable(f"{name}() raised {type(error).__name__}: {error}; {fix}") from error
    known = _known_form(value)
    if known is None and not (callable(value) and _accepts(value, "circuit")):
        raise Unusable(f"{name} {'returns' if made else 'is'} {_kind_of(value)}, not {_WANTED}")
    package, form = known or (_package_of_function(name, value, target, calls), "function")
    if target and SDKS[package] != target:
        raise Unusable(f"{name} is for {SDKS[package]}, not {target}; use --target {SDKS[package]}")
    contract = getattr(named, ATTRIBUTE, None) or getattr(value, ATTRIBUTE, "")
    if not isinstance(contract, str):
        raise Unusable(f"{name}.{ATTRIBUTE} must be a string, such as 'phase features=+symbols'")
    return {"target": SDKS[package], "form": form, "made": made, "contract": contract, "digest": _digest(name, folder)}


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


def _known_form(value: Any) -> tuple[str, str] | None:
    return next(((package, form) for package, base, form in _FORMS if _is_a(value, package, base)), None)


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


def _package_of_function(name: str, function: Any, target: str, calls: bool) -> str:
    """By its annotations, else by what it does with a small circuit of each SDK that it may mean."""
    annotated: set[str] = set()
    with contextlib.suppress(NameError, TypeError, AttributeError):  # annotations need not be resolvable
        hints = typing.get_type_hints(function if inspect.isroutine(function) else function.__call__)
        annotated = {_package(hint) for hint in hints.values()} & SDKS.keys()
    asked = [package for package in SDKS if SDKS[package] == target]
    loaded = [package for package in SDKS if package in sys.modules]
    candidates = list(annotated) if len(annotated) == 1 else asked or loaded or list(SDKS)
    for package in candidates if calls or len(candidates) > 1 else ():
        try:
            result = function(_small_circuit(package))
        except (Exception, SystemExit):  # with one candidate this may be a bug, which the campaign reports
            continue
        if _is_a(result, package, _CIRCUITS[package]):
            return package
        if len(candidates) == 1:
            raise Unusable(f"{name} must return a {SDKS[package]} circuit, and its result is {_kind_of(result)}")
    if len(candidates) > 1:
        raise Unusable(f"cannot tell whose circuits {name} takes; add --target qiskit, tket or cirq")
    return candidates[0]


def _small_circuit(package: str) -> Any:
    sdk = importlib.import_module(package)
    if package == "pytket":
        return sdk.Circuit(2).H(0).CX(0, 1)
    if package == "cirq":
        return sdk.Circuit(sdk.H(sdk.LineQubit(0)), sdk.CNOT(*sdk.LineQubit.range(2)))
    circuit = sdk.QuantumCircuit(2)
    circuit.h(0)
    circuit.cx(0, 1)
    return circuit


def _digest(name: str, folder: str) -> str:
    """Of the loaded source that is the user's: the module's package, and whatever else came from the folder."""
    digest, package = hashlib.sha256(), name.partition(":")[0].partition(".")[0]
    for module_name, module in sorted(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        top = module_name.partition(".")[0]
        if not isinstance(file, str) or top in (*SDKS, "qfuzz") or not os.path.isfile(file):
            continue
        if top == package or file.startswith(os.path.join(folder, top)):
            digest.update(Path(file).read_bytes())
    return digest.hexdigest()


if __name__ == "__main__":
    report = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # the user's module may print
    json.dump(survey(sys.argv[1], sys.argv[2:], calls=False), report)
    report.flush()
    os._exit(0)  # nor may its threads keep us waiting
