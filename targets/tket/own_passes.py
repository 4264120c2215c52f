"""The forms of a user's pass for TKET."""

from dataclasses import replace

from qfuzz.targets.own.forms import Form, OwnPasses, function_source

_PASS = Form(
    "unit = CompilationUnit(circuit)\n{0}.apply(unit)\ncompiled = unit.circuit",
    "initial, final = followed(qubits, unit.initial_map), followed(qubits, unit.final_map)\n"
    "final_bits = followed(bits, unit.initial_map)",
    "malformed(compiled)",
)
_TRACED = """\
def after(unit, config):
    if 'StandardPass' in config:
        name = config['StandardPass'].get('label') or config['StandardPass']['name']
        snapshot(name, unit.circuit, followed(qubits, unit.initial_map), followed(qubits, unit.final_map))
{0}.apply(circuit.copy(), lambda unit, config: None, after)
"""

OWN_PASSES = OwnPasses(
    "Circuit",
    "import pytket\ncircuit = pytket.Circuit(2).H(0).CX(0, 1)",
    Form(function_source("isinstance(compiled, Circuit)"), problems=_PASS.problems),
    {
        **dict.fromkeys(("SequencePass", "RepeatPass"), replace(_PASS, traced=_TRACED + _PASS.source)),
        "BasePass": _PASS,
        "Transform": Form("compiled = circuit.copy()\n{0}.apply(compiled)", problems=_PASS.problems),
    },
    "a TKET pass",
)
