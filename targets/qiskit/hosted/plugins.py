"""What a synthesis plug-in documents that it accepts and gives. Reproducers carry copies of these functions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from qiskit.circuit import Gate, Instruction
from qiskit.transpiler.passes.synthesis.plugin import HighLevelSynthesisPluginManager

from qfuzz.targets.host.effects import above, undone


def cx_count(circuit: Any, known: dict[str, int]) -> int:
    total = 0
    for item in circuit.data:
        if len(item.qubits) > 1:
            is_known = item.is_standard_gate() and item.name in known
            known[item.name] = known[item.name] if is_known else cx_count(item.operation.definition, known)
            total += known[item.name]
    return total


def broken_offer(
    circuit: Any,
    plugin: str,
    clean: Callable[[int], int] = lambda n: 0,
    dirty: Callable[[int], int] | None = None,
    cx: Callable[[int], int] | None = None,
    depth: Callable[[int], int] | None = None,
    sizes: range = range(1, 9),
) -> list[str]:
    """The plug-in must take the circuit's first object of its kind, given enough ancillas, and keep to those.

    The functions give the ancillas that it needs and its greatest costs, by the number of controls or of operand bits.
    `HighLevelSynthesis` hides a refusal, since it goes on to another method.
    """
    kind, _, name = plugin.partition(".")
    named = (item.operation for item in circuit.data if item.name == kind)
    op = next((op for op in named if type(op) not in (Gate, Instruction)), None)  # two inversions leave only the name
    if op is None:
        return []
    size = getattr(op, "num_ctrl_qubits", 0) or getattr(op, "num_state_qubits", op.num_qubits)
    if size not in sizes:
        return []
    method, needed, found = HighLevelSynthesisPluginManager().method(kind, name), (dirty or clean)(size), []
    offers = {(0, 0), (needed, 0)}
    if needed or name == "default":
        offers |= {(max(needed - 1, 1), 0), (0, needed or 1), (0, max(needed - 1, 0)), (1, max(needed - 1, 0))}
    for offer in sorted(offers):
        options = {key: count for key, count in zip(("num_clean_ancillas", "num_dirty_ancillas"), offer) if count}
        usable = sum(offer) if dirty else offer[0]
        if (made := method.run(op, **options)) is None:
            found += undone("a plug-in declines", [f"{plugin} with {options}"] * (usable >= needed))
            continue
        found += above("a plug-in takes too many qubits", made.num_qubits, op.num_qubits + usable)
        if cx and usable >= max(needed, 1):
            found += above("a plug-in gives too many CX gates", cx_count(made, {"cx": 1}), cx(size))
        if depth:
            found += above("a plug-in is too deep", made.depth(lambda item: len(item.qubits) > 1), depth(size))
    return found
