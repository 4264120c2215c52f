"""The laws of one library object: its documented matrix, its own methods, and its equality."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from qfuzz.targets.laws.inputs import FLAG, Choice, Form, Integer, OneOf
from qfuzz.targets.laws.table import Law
from qfuzz.targets.qiskit.laws.common import states

CONTROLS: dict[str, Any] = {"k": Integer(1, 2), "state": Integer(0, states("k", 1))}
_READ = Choice("operator_of", "definition_of", "decomposition_of", write=str)
_TOLERANCE = 1e-6  # definitions come from numerical synthesis


def _with_methods(built: Form, controls: bool, gate: bool) -> OneOf:
    term = OneOf(plain=built)
    term.grow(
        inverse=Form("$g.inverse(annotated=$annotated)", "dagger($g)", weight=3, g=term, annotated=FLAG),
        copy=Form("$how($g)", "$g", g=term, how=Choice("own_copy", "deepcopy", "unpickled", write=str)),
    )
    if gate:
        power = Form(
            "$g.power($e, annotated=$annotated)",
            "np.linalg.matrix_power($g, $e)",
            g=term,
            e=Choice(2, -1, 3, 0, -2, 1),
            annotated=FLAG,
        )
        term.grow(power=power)
    if controls:
        call = "$g.control($k, ctrl_state=$state, annotated=$annotated)"
        term.grow(control=Form(call, "controlled($g, $k, $state)", weight=2, **CONTROLS, g=term, annotated=FLAG))
    return term


def object_laws(
    call: str, meaning: str, /, *, part: bool = False, dear: bool = False, gate: bool = True, **more: Any
) -> Iterator[Law]:
    """The laws have the name of the class or function that `call` starts with. `more` is as for a `Form`.

    With `part`, the meaning is the top left corner of the matrix: the last qubits start in 0. The methods are then
    held to the object's own matrix. A `dear` object is not controlled, and one that is no `gate` is only inverted.
    """
    name, built = call.partition("(")[0], Form(call, meaning, **more)
    offered: dict[str, Any] = {"requires": built.requires or name, "since": built.since, "tolerance": _TOLERANCE}
    weight, controls = 0.3 if dear else 1, gate and not dear
    if part:
        corner = "$read($g)[: len(expected), : len(expected[0])]"
        yield Law(name, corner, "$g", weight=weight / 2, **offered, g=built, read=_READ)
        own = _with_methods(Form("built", "operator_of(built)"), controls, gate)
        yield Law(
            f"{name} methods",
            "built = $made\n$read($g)",
            "$g",
            depth=1,
            weight=weight / 2,
            **offered,
            made=built,
            g=own,
            read=_READ,
        )
    else:
        term = _with_methods(built, controls, gate)
        yield Law(name, "$read($g)", "$g", depth=1 if dear else 2, weight=weight, **offered, g=term, read=_READ)
    if not built.parts:  # there is no other
        return
    yield Law(
        f"{name}.__eq__",
        "one = $g\n[one == one, one == deepcopy(one), one == $other]",
        "[True, True, False]",
        given="not agree($g, np.array($other, complex), 1e-3, phase=False)",
        weight=weight / 5,
        **offered,
        g=built,
        other=built,
    )
