"""Each gate of the table in terms of simpler ones, global phase included."""

from __future__ import annotations

import functools

from qfuzz.program.form import Call, Definition
from qfuzz.program.gates import GATES
from qfuzz.program.qasm.reader import read_text

# The qubits are a, b, c, … and the parameters p0, p1, … Only gphase, ry and x have no recipe. `p` and `u1` are each
# other's, as every importer knows `u1`.
_RECIPES = {
    "id": "",
    "y": "sdg a; x a; s a;",
    "z": "p(pi) a;",
    "h": "z a; ry(pi/2) a;",
    "s": "p(pi/2) a;",
    "sdg": "p(-pi/2) a;",
    "t": "p(pi/4) a;",
    "tdg": "p(-pi/4) a;",
    "sx": "h a; s a; h a;",
    "sxdg": "h a; sdg a; h a;",
    "rx": "s a; ry(p0) a; sdg a;",
    "rz": "gphase(-p0/2); p(p0) a;",
    "p": "u1(p0) a;",
    "u1": "p(p0) a;",
    "u": "p(p2) a; ry(p0) a; p(p1) a;",
    "u2": "p(p1) a; ry(pi/2) a; p(p0) a;",
    "u3": "p(p2) a; ry(p0) a; p(p1) a;",
    "cx": "ctrl @ x a, b;",
    "cy": "sdg b; cx a, b; s b;",
    "cz": "ctrl @ z a, b;",
    "ch": "ry(-pi/4) b; cz a, b; ry(pi/4) b;",
    "csx": "h b; cp(pi/2) a, b; h b;",
    "swap": "cx a, b; cx b, a; cx a, b;",
    "crx": "h b; crz(p0) a, b; h b;",
    "cry": "ry(p0/2) b; cx a, b; ry(-p0/2) b; cx a, b;",
    "crz": "rz(p0/2) b; cx a, b; rz(-p0/2) b; cx a, b;",
    "cp": "ctrl @ p(p0) a, b;",
    "cu1": "cp(p0) a, b;",
    "cu3": "cp(p2) a, b; cry(p0) a, b; cp(p1) a, b;",
    "cu": "p(p3) a; cu3(p0, p1, p2) a, b;",
    "rxx": "h a; h b; rzz(p0) a, b; h a; h b;",
    "rzz": "cx a, b; rz(p0) b; cx a, b;",
    "ccx": "ctrl(2) @ x a, b, c;",
    "cswap": "cx c, b; ccx a, b, c; cx c, b;",
    "rccx": "cz a, c; ccx a, b, c; cp(pi/2) a, b;",
    "c3x": "ctrl(3) @ x a, b, c, d;",
    "c3sx": "h d; ctrl(3) @ p(pi/2) a, b, c, d; h d;",
    "rc3x": "ctrl(2) @ z a, b, d; cp(pi/2) a, b; c3x a, b, c, d; ctrl(2) @ s a, b, c;",
    "c4x": "ctrl(4) @ x a, b, c, d, e;",
    "r": "rz(-p1) a; rx(p0) a; rz(p1) a;",
    "cs": "cp(pi/2) a, b;",
    "csdg": "cp(-pi/2) a, b;",
    "iswap": "s a; s b; cz a, b; swap a, b;",
    "dcx": "cx a, b; cx b, a;",
    "ecr": "rzx(pi/2) a, b; x a;",
    "ryy": "sdg a; sdg b; rxx(p0) a, b; s a; s b;",
    "rzx": "h b; rzz(p0) a, b; h b;",
    "xx_plus_yy": "rz(p1) a; rxx(p0/2) a, b; ryy(p0/2) a, b; rz(-p1) a;",
    "xx_minus_yy": "rz(-p1) a; rxx(p0/2) a, b; ryy(-p0/2) a, b; rz(p1) a;",
    "ccz": "h c; ccx a, b, c; h c;",
    "v": "rx(pi/2) a;",
    "vdg": "rx(-pi/2) a;",
    "tk1": "rz(p2) a; rx(p1) a; rz(p0) a;",
    "gpi": "rz(-p0) a; x a; rz(p0) a;",
    "gpi2": "r(pi/2, p0) a;",
    "cv": "crx(pi/2) a, b;",
    "cvdg": "crx(-pi/2) a, b;",
    "csxdg": "h b; cp(-pi/2) a, b; h b;",
    "zzmax": "rzz(pi/2) a, b;",
    "tk2": "rxx(p0) a, b; ryy(p1) a, b; rzz(p2) a, b;",
    "eswap": "gphase(-p0/4); tk2(p0/2, p0/2, p0/2) a, b;",
    "aams": "rz(-p1) a; rz(-p2) b; rxx(p0) a, b; rz(p1) a; rz(p2) b;",
    "phased_iswap": "xx_plus_yy(-p1, 2*p0) a, b;",
    "fsim": "rxx(p0) a, b; ryy(p0) a, b; cp(-p1) a, b;",
    "sycamore": "fsim(pi/2, pi/6) a, b;",
    "bridge": "cx a, c;",
    "xxphase3": "rxx(p0) a, b; rxx(p0) a, c; rxx(p0) b, c;",
    "xpow": "gphase(p0*(p1+0.5)); rx(p0) a;",
    "ypow": "gphase(p0*(p1+0.5)); ry(p0) a;",
    "zpow": "gphase(p0*p1); p(p0) a;",
    "hpow": "ry(-pi/4) a; zpow(p0, p1) a; ry(pi/4) a;",
    "phased_xpow": "gphase(p0*(p2+0.5)); r(p0, p1) a;",
    "phased_xz": "gphase(p0/2); r(p0, p2) a; p(p1) a;",
    "cxpow": "h b; czpow(p0, p1) a, b; h b;",
    "czpow": "gphase(p0*p1); cp(p0) a, b;",
    "swappow": "cx b, a; cxpow(p0, p1) a, b; cx b, a;",
    "iswappow": "gphase(p0*p1); rxx(-p0/2) a, b; ryy(-p0/2) a, b;",
    "xxpow": "gphase(p0*(p1+0.5)); rxx(p0) a, b;",
    "yypow": "gphase(p0*(p1+0.5)); ryy(p0) a, b;",
    "zzpow": "gphase(p0*(p1+0.5)); rzz(p0) a, b;",
    "phased_fsim": "p(-p3) a; p(-p3) b; rz((p1+p2)/2) a; rz(-(p1+p2)/2) b; fsim(p0, p4) a, b;"
    "rz((p1-p2)/2) a; rz((p2-p1)/2) b;",
    "ccxpow": "h c; cczpow(p0, p1) a, b, c; h c;",
    "cczpow": "gphase(p0*p1); ctrl(2) @ p(p0) a, b, c;",
}


@functools.cache
def recipe(name: str) -> Definition:
    spec = GATES[name]
    params = ", ".join(f"p{index}" for index in range(len(spec.params)))
    qubits = ", ".join("abcde"[: spec.num_qubits])
    operands = ", ".join(f"${index}" for index in range(spec.num_qubits))
    zeros = ", ".join("0" * len(spec.params))
    text = f"OPENQASM 3; gate {name}_gate({params}) {qubits} {{ {_RECIPES[name]} }} {name}_gate({zeros}) {operands};"
    (call,) = read_text(text).body
    assert isinstance(call, Call)
    return call.definition
