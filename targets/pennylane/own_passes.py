"""The forms of a user's transform for PennyLane."""

from dataclasses import replace

from qfuzz.targets.own.forms import Form, OwnPasses, function_source

_TRANSFORM = Form("[compiled], _ = {0}([circuit.copy()])", problems="early_conditions(compiled)")
_TRACED = """\
compiled = circuit.copy()
for member in {0}:
    [compiled], _ = member(compiled)
    snapshot(member.tape_transform.__name__, compiled)"""

OWN_PASSES = OwnPasses(
    "QuantumScript",
    "import pennylane as qml\ncircuit = qml.tape.QuantumScript([qml.H(0), qml.CNOT([0, 1])], [qml.probs([0, 1])])",
    replace(_TRANSFORM, source=function_source("isinstance(compiled, qml.tape.QuantumScript)")),
    {
        "CompilePipeline": replace(_TRANSFORM, traced=_TRACED),
        **dict.fromkeys(("Transform", "BoundTransform", "TransformDispatcher", "TransformProgram"), _TRANSFORM),
    },
    "a PennyLane transform",
)
