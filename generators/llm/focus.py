"""What a campaign is aimed at, and the test of whether a program is on that topic."""

from __future__ import annotations

import re
from dataclasses import dataclass

from qfuzz.program.features import Feature, features_of, gate_names
from qfuzz.program.form import Program
from qfuzz.program.gates import GATES
from qfuzz.program.library import LIBRARY


def _plain(word: str) -> str:
    return word.lower().replace("_", "").removesuffix("gate").removesuffix("box")


_GATE_OF_WORD = {_plain(name): name for name in (*GATES, *LIBRARY)} | {
    "cnot": "cx",
    "toffoli": "ccx",
    "fredkin": "cswap",
    "hadamard": "h",
    "cphase": "cp",
    "globalphase": "gphase",
    "xxphase": "rxx",
    "yyphase": "ryy",
    "zzphase": "rzz",
}
_FEATURE_WORDS = {
    Feature.IF: r"if_?(test|else)\w*|c_if|conditional|classically.?controlled\w*",
    Feature.SWITCH: r"switch(_?case\w*)?",
    Feature.FOR: r"for.?loop\w*",
    Feature.WHILE: r"while.?loop\w*",
    Feature.RESET: r"resets?",
    Feature.MEASURE: r"measure(ment)?s?",
    Feature.BARRIER: r"barriers?",
    Feature.DELAY: r"delays?",
    Feature.SYMBOLS: r"parameter(vector|expression)|symbolic",
    Feature.CONTROL: r"ctrl|controlledgate",
    Feature.OPEN_CONTROL: r"negctrl|ctrl_state|open.controls?",
}
_CLASS_NAME = re.compile(r"\b(?:[A-Z][a-z0-9]+){2,}\b")
_IN_EVERY_PROGRAM = frozenset({"QuantumCircuit", "QuantumRegister", "ClassicalRegister"})


@dataclass(frozen=True)
class Focus:
    """A program is on topic if it has one of the gates or features, or its source uses one of the API's `names`."""

    label: str
    text: str
    gates: frozenset[str]
    features: frozenset[Feature]
    names: frozenset[str]

    @staticmethod
    def of_text(label: str, text: str) -> Focus:
        names = frozenset(_CLASS_NAME.findall(text)) - _IN_EVERY_PROGRAM
        return Focus(label, text, _gates_in(text), _features_in(text), names)

    @staticmethod
    def of_api(dotted: str, docstring: str) -> Focus:
        """A gate's or a construct's own name decides. For a pass, so does what its docstring mentions."""
        name = dotted.rpartition(".")[2]
        text, gate = f"{dotted}\n\n{docstring}", _GATE_OF_WORD.get(_plain(name))
        if gate or _features_in(name):
            return Focus(dotted, text, frozenset([gate] if gate else []), _features_in(name), frozenset())
        return Focus(dotted, text, _gates_in(docstring), _features_in(docstring), frozenset({name}))

    def covers(self, program: Program, source: str = "") -> bool:
        if self.gates & gate_names(program) or self.features & features_of(program):
            return True
        code = re.sub(r"(#|//|\bimport\b).*", "", source)
        return not self.names.isdisjoint(re.findall(r"\w+", code))


def _gates_in(text: str) -> frozenset[str]:
    """A one-letter name or an everyday word counts only where it is written as code, or beside the word "gate"."""
    marked = re.findall(r"(?:`|\w\.)(\w+)[`(]", text) + re.findall(r"\b(\w+?)[ -]?(?:[gG]ates?|Box)\b", text)
    words = [word for word in re.findall(r"\w\w+", text) if word.isupper() or _GATE_OF_WORD.get(_plain(word)) in GATES]
    return frozenset(_GATE_OF_WORD[word] for word in map(_plain, marked + words) if word in _GATE_OF_WORD)


def _features_in(text: str) -> frozenset[Feature]:
    return frozenset(
        feature for feature, words in _FEATURE_WORDS.items() if re.search(rf"\b({words})\b", text, re.IGNORECASE)
    )
