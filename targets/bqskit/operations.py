"""The methods of BQSKit's Circuit, each used so that the meaning stays."""

from __future__ import annotations

from typing import Any

from qfuzz.targets.bqskit.passes import WELL_FORMED, input_of
from qfuzz.targets.bqskit.state import Fact
from qfuzz.targets.contract import EXACT
from qfuzz.targets.steps.entry import Entry, Use
from qfuzz.targets.steps.options import Option

_AT = Option(lambda rng, use: rng.randrange(20), chance=1, keyword=False, default=0, simpler=range)
_POINT = "point = point_of(compiled, {at})\n"


def _method(name: str, template: str, max_size: int = 60, **fields: Any) -> Entry:
    """The template works on `compiled`. `{at}` is a number that picks a place, and `{qudit}` one that picks a qudit."""

    def source(use: Use) -> str:
        at = int(use.options.get("at", 0))
        return f"compiled = {input_of(use)}.copy()\n" + template.format(at=at, qudit=at % use.state.width)

    return Entry(
        f"Circuit.{name}",
        source,
        "operation",
        contract=EXACT,
        options={"at": _AT} if "{at}" in template or "{qudit}" in template else {},
        conditions=[lambda use: use.program.body, lambda use: use.state.has(Fact.AS_WRITTEN) or "{at}" not in template],
        problems=WELL_FORMED,
        max_size=max_size,
        **fields,
    )


# A measurement names its qudits itself, and BQSKit does not renumber those.
_UNITARY: dict[str, Any] = {"needs": Fact.UNITARY}
OPERATIONS = (
    _method("become", "empty = Circuit(1)\nempty.become(compiled)\ncompiled = empty", share=0.3),
    _method("compress", "compiled.compress()", before=[[], ["Circuit.fold"]], share=0.5),
    _method(
        "get_inverse",
        "compiled = compiled + compiled.get_inverse() + compiled",
        needs=Fact.UNITARY | Fact.NO_BARRIERS,
        breaks=Fact.NAMED,
    ),
    _method(
        "__mul__",
        "compiled = compiled * 2 + compiled.get_inverse()",
        needs=Fact.UNITARY | Fact.NO_BARRIERS,
        breaks=Fact.NAMED,
        share=0.3,
    ),
    _method(
        "renumber_qudits",
        "turned = [*qubits[{qudit}:], *qubits[:{qudit}]]\ncompiled.renumber_qudits(turned)",
        layout="initial = turned",
        last=True,
        **_UNITARY,
    ),
    _method("insert_qudit", "compiled.insert_qudit({qudit})\ncompiled.pop_qudit({qudit})", **_UNITARY),
    _method("replace", _POINT + "compiled.replace(point, compiled[point])"),
    _method(
        "replace_with_circuit",
        _POINT + "compiled.replace_with_circuit(point, Circuit.from_operation(compiled[point]))",
        **_UNITARY,
    ),
    _method(
        "batch_replace",
        "points = [(cycle, op.location[0]) for cycle, op in compiled.operations_with_cycles()]\n"
        "compiled.batch_replace(points, [compiled[point] for point in points])",
    ),
    _method(
        "fold",
        _POINT + "compiled.fold(compiled.surround(point, max(2, compiled[point].num_qudits)))",
        after=[[], ["Circuit.unfold_all"], ["Circuit.batch_unfold"]],
        max_size=20,
        share=2,
        breaks=Fact.FLAT,
        **_UNITARY,
    ),
    _method(
        "straighten",
        _POINT + "compiled.straighten(compiled.surround(point, max(2, compiled[point].num_qudits)))",
        max_size=20,
    ),
    _method("unfold_all", "compiled.unfold_all()", gives=Fact.FLAT, before=[[], ["QuickPartitioner"]]),
    _method(
        "batch_unfold",
        "ops = compiled.operations_with_cycles()\n"
        "compiled.batch_unfold([(cycle, op.location[0]) for cycle, op in ops if isinstance(op.gate, CircuitGate)])",
        before=[[], ["ScanPartitioner"], ["GroupSingleQuditGatePass"]],
    ),
    _method(
        "freeze_param",
        "if compiled.num_params:\n    compiled.freeze_param({at} % compiled.num_params)",
        breaks=Fact.NAMED,
    ),
    _method("set_params", "params = compiled.params\ncompiled.set_params(0 * params)\ncompiled.set_params(params)"),
)
