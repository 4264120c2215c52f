"""Tells an SDK's internal error from the mistake of its caller."""

from __future__ import annotations

import inspect
import re
import sys
import traceback
from typing import Any

from qfuzz.targets.host.tracing import last_instruction

_INTERNAL = (AttributeError, LookupError, TypeError, NameError, AssertionError, ArithmeticError, RecursionError)
_NATIVE_FAULT = re.compile(r"map::at|_M_range_check|bad.(optional|variant|any|alloc|cast)|Assertion '", re.IGNORECASE)
_PLAIN_TYPES = r"'(int|float|complex|bool|str|list|tuple|dict|range|type|ABCMeta|function|method)'"
_ALSO = {  # the words of an annotation that admit a value of this type
    "int": "float complex Number Real",
    "float": "complex Number Real",
    "NoneType": "None Optional",
    **dict.fromkeys(
        ("list", "tuple", "range", "ndarray"), "list List tuple Tuple Sequence Iterable Collection ndarray"
    ),
    "dict": "Dict Mapping",
    "str": "Literal",
}


def site_of(error: BaseException, package: str) -> str:
    """The function of the SDK in which it failed by accident. Empty where it refused, or was not running at all."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    last = last_instruction(error)
    own = [frame for frame in frames if str(frame.f_globals.get("__name__")).partition(".")[0] == package]
    if type(error).__name__ == "PanicException" or ("CALL" in last and _NATIVE_FAULT.search(str(error))):
        return own[-1].f_code.co_name if own else "native code"
    is_stated = last == "RAISE_VARARGS" and not isinstance(error, AssertionError)
    if not own or own[-1] is not frames[-1] or is_stated or not isinstance(error, _INTERNAL):
        return ""
    # A wrapper, or a function that hands its arguments on, fails in place of the caller's own line.
    is_misfit = isinstance(error, TypeError) and re.search(r"argument|keyword", str(error))
    return "" if is_misfit or re.search(_PLAIN_TYPES, str(error)) else own[-1].f_code.co_name


def is_callers_doing(error: BaseException, package: str, arguments: list[Any]) -> bool:
    """Whether a number or word that the caller gave may be all that is wrong, as an index past the end is."""
    if type(error).__name__ == "PanicException" or not isinstance(error, (LookupError, ArithmeticError, TypeError)):
        return "NoneType" in str(error) and any(value is None for value in arguments)
    plain = [value for value in arguments if value is None or isinstance(value, (int, float, str))]
    modules = [str(frame.f_globals.get("__name__")) for frame, _ in traceback.walk_tb(error.__traceback__)]
    is_shallow = len({module for module in modules if module.partition(".")[0] == package}) < 3
    return bool(plain) and (is_shallow or (isinstance(error, KeyError) and any(key in plain for key in error.args)))


def misfits(function: Any, args: tuple[Any, ...], keywords: dict[str, Any]) -> bool:
    """Whether an argument is not of its annotated type. Annotations go by their words, as many cannot be evaluated."""
    try:
        signature = inspect.signature(function)
        given = signature.bind(*args, **keywords).arguments
    except (TypeError, ValueError):  # the call itself will say so, or native code checks its own types
        return False
    scope = vars(sys.modules.get(getattr(function, "__module__", ""), sys))
    for name, value in given.items():
        parameter = signature.parameters[name]
        if parameter.annotation is parameter.empty or value is parameter.default:
            continue
        words = set(re.findall(r"\w+", str(parameter.annotation)))
        for alias in [scope[word] for word in words if word in scope and not inspect.isclass(scope[word])]:
            words.update(re.findall(r"\w+", str(alias)))
        values = list(value.values()) if parameter.kind is parameter.VAR_KEYWORD else [value]
        if not all(_fits(one, words) for one in (value if parameter.kind is parameter.VAR_POSITIONAL else values)):
            return True
    return False


def _fits(value: Any, words: set[str]) -> bool:
    names = {kind.__name__ for kind in type(value).__mro__}
    names |= {word for name in names for word in _ALSO.get(name, "").split()} | {"Any"}
    names |= {"Callable"} if callable(value) else set()
    if isinstance(value, (list, tuple)) and len(words - set(_ALSO["list"].split()) - {"None", "typing", "class"}) > 0:
        return bool(names & words or "OP_TREE" in words) and all(_fits(item, words) for item in value)
    return bool(names & words) or ("OP_TREE" in words and bool(names & {"Operation", "Moment", "AbstractCircuit"}))
