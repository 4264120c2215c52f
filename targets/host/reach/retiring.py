"""Makes the probes that have been met cost nothing, by turning the first instruction of each into a jump over it."""

from __future__ import annotations

import collections
import dis
import gc
import sys
from collections.abc import Iterable, Iterator
from types import CodeType, FunctionType

from qfuzz.targets.host.reach.statements import HITS

_LOAD_CONST, _JUMP = dis.opmap["LOAD_CONST"], dis.opmap["JUMP_FORWARD"]
_JUMP_UNIT = 2 if sys.version_info >= (3, 10) else 1  # a jump once counted bytes


def _sample() -> tuple[bytes, int]:
    """A probe's bytecode in this Python, and where in it the probe's name is loaded."""
    code = compile(f"def probed(): {HITS}['name'] = None", "", "exec").co_consts[0]
    steps = list(dis.get_instructions(code))
    at = next(place for place, step in enumerate(steps) if step.argval == "name")
    start = steps[at - 2].offset
    return code.co_code[start : steps[at + 2].offset], steps[at].offset - start


_PROBE, _NAME_AT = _sample()


class Retirer:
    def __init__(self) -> None:
        self._holders: collections.defaultdict[str, set[FunctionType]] = collections.defaultdict(set)
        self._modules = 0

    def index(self) -> None:
        """Finds the functions of new modules. It must come before the collector is frozen, which hides them."""
        if self._modules != len(sys.modules):
            self._modules = len(sys.modules)
            for function in gc.get_objects():
                if type(function) is FunctionType and HITS in function.__code__.co_names:
                    for text in _texts_in(function.__code__):
                        self._holders[text].add(function)

    def retire(self, probes: Iterable[str]) -> None:
        self.index()
        retiring = set(probes)
        for function in set().union(*(self._holders.pop(probe, ()) for probe in retiring)):
            function.__code__ = without(retiring, function.__code__)


def _texts_in(code: CodeType) -> Iterator[str]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _texts_in(constant)
        elif isinstance(constant, str) and ":" in constant:
            yield constant


def without(probes: set[str], code: CodeType) -> CodeType:
    """A probe in any other form than the sample's, as in a function with hundreds of constants, stays."""
    steps, constants = bytearray(code.co_code), list(code.co_consts)
    for number, constant in enumerate(constants):
        if isinstance(constant, CodeType):
            constants[number] = without(probes, constant)
        elif isinstance(constant, str) and constant in probes and number < 256:
            start = steps.find(bytes([_LOAD_CONST, number]) + _PROBE[_NAME_AT + 2 :]) - _NAME_AT
            is_whole = start >= 0 and start % 2 == 0 and steps[start : start + len(_PROBE) : 2] == _PROBE[::2]
            if is_whole and (start == 0 or steps[start - 2] != dis.EXTENDED_ARG):
                steps[start : start + 2] = _JUMP, (len(_PROBE) - 2) // _JUMP_UNIT
    return code.replace(co_code=bytes(steps), co_consts=tuple(constants))
