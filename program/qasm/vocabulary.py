"""The words that OpenQASM, its include files and the SDKs' exports give a meaning."""

from __future__ import annotations

import math

from qfuzz.program.gates import GATES


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


SCALAR_TYPES = words("bit bool int uint float angle duration stretch")
MODIFIERS = words("ctrl negctrl inv pow")
KEYWORDS = {
    2: words("OPENQASM include qreg creg gate opaque measure reset barrier if"),
    3: SCALAR_TYPES
    | MODIFIERS
    | words("""OPENQASM include qreg creg gate measure reset barrier if else defcalgrammar def cal defcal extern box let
        break continue end return for while in switch case default input output const readonly mutable qubit complex
        array void gphase durationof delay true false pragma"""),
}
CONSTANTS = {"pi": math.pi, "π": math.pi, "tau": math.tau, "τ": math.tau, "euler": math.e, "ℇ": math.e}
RESERVED = {2: words("pi sin cos tan exp ln sqrt U CX"), 3: frozenset(CONSTANTS) | {"U", "im"}}

# Each function's name in text, with its key in `expressions.ARITHMETIC`.
FUNCTIONS = {name: name for name in words("sin cos tan asin acos atan exp log sqrt abs")} | {
    "ln": "log",
    "arcsin": "asin",
    "arccos": "acos",
    "arctan": "atan",
}

QELIB1 = words("u3 u2 u1 cx id x y z h s sdg t tdg rx ry rz cz cy ch ccx crz cu1 cu3")
STDGATES = words("p x y z h s sdg t tdg sx rx ry rz cx cy cz cp crx cry crz ch swap ccx cswap cu id u1 u2 u3")
QELIB1_ADDITIONS = words("u0 u p sx sxdg swap cswap crx cry cp csx cu rxx rzz rccx rc3x c3x c3sqrtx c4x")
HQSLIB1 = words("Rz U1q ZZ RZZ Rxxyyzz")

# The names that each include file is sure to define; a strict reading refuses to define them again.
INCLUDES = {
    "qelib1.inc": QELIB1,
    "stdgates.inc": STDGATES | words("CX phase cphase"),
    "hqslib1.inc": QELIB1 | HQSLIB1,
    "hqslib1_dev.inc": QELIB1 | HQSLIB1,
}
# The SDKs write these without a definition, whichever file they include.
EXPORTED = QELIB1 | STDGATES | QELIB1_ADDITIONS | words("cs csdg")

# Each gate's name in text, with its name in the gate table.
GATE_NAMES = {name: name for name in GATES} | {
    "U": "u",
    "CX": "cx",
    "u0": "id",
    "phase": "p",
    "cphase": "cp",
    "c3sqrtx": "c3sx",
    "rcccx": "rc3x",
    "Rz": "rz",
    "U1q": "r",
    "ZZ": "zzmax",
    "RZZ": "rzz",
    "Rxxyyzz": "tk2",
    "iswapmax": "iswap",
    "yyphase": "ryy",
    "phasediswap": "phased_iswap",
}
