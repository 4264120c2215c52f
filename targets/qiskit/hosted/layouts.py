"""Following qubits and bits through Qiskit's layouts. Reproducers carry copies of these functions."""

from __future__ import annotations

import copy
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from qiskit.circuit import Parameter
from qiskit.transpiler import PassManager, TransformationPass


def placement(compiled: Any, width: int, *layouts: Any) -> tuple[list[Any], list[Any]]:
    """The qubits on which each input qubit starts and ends, after compilations that reported these layouts."""
    starts = ends = list(range(width))
    for layout in layouts:
        if layout is not None:
            initial = layout.initial_index_layout()
            # final_index_layout fails on the layout that the OpenQASM 3 importer gives to hardware qubits.
            final = initial if layout.final_layout is None else layout.final_index_layout()
            starts = [initial[index] for index in starts if index < len(initial)]
            ends = [final[index] for index in ends if index < len(final)]
    qubits, count = compiled.qubits, compiled.num_qubits  # a faulty pass may have dropped some
    return [qubits[index] for index in starts if index < count], [qubits[index] for index in ends if index < count]


def bits_by_position(compiled: Any, bits: Sequence[Any]) -> list[Any]:
    clbits = iter(compiled.clbits)
    return [None if bit is None else next(clbits, None) for bit in bits]


class _Restore(TransformationPass):
    """Has a pass manager turn the state in the middle of another one's run into a circuit with a layout."""

    def __init__(self, dag: Any, properties: dict[str, Any]) -> None:
        super().__init__()
        self.dag, self.properties = dag, properties

    def run(self, dag: Any) -> Any:
        self.property_set.update(self.properties)
        return self.dag


def tracer(
    snapshot: Callable[..., None], circuit: Any, bits: Sequence[Any], width: int, *layouts: Any
) -> Callable[..., None]:
    """A callback for compiling `circuit` that takes a snapshot after each pass that may change it."""
    keys, choosers = ["virtual_permutation_layout"], [""]

    def after_pass(pass_: Any, dag: Any, property_set: Any, **_: Any) -> None:
        name = type(pass_).__name__
        if name == "ApplyLayout" or (name == "SabreLayout" and not pass_.skip_routing):
            keys.extend(("layout", "final_layout", "original_qubit_indices"))
        if pass_.is_analysis_pass and name.endswith("Layout"):
            choosers.append(name)
        if pass_.is_transformation_pass and name != "EnlargeWithAncilla":
            properties = {key: property_set[key].copy() for key in keys if property_set[key] is not None}
            current = PassManager([_Restore(copy.deepcopy(dag), properties)]).run(circuit)
            places = placement(current, width, *layouts, current.layout)
            chooser = choosers[-1] if name == "ApplyLayout" else ""
            snapshot(name, current, *places, final_bits=bits_by_position(current, bits), decided_by=chooser)

    return after_pass


def declared_places(
    wires: Sequence[Any], members: Sequence[Any], registers: Sequence[Any], loose_first: bool
) -> list[Any]:
    """Where an export declares each of `wires`: registers keep their order, with the other members before or after."""
    owned = [wire for register in registers for wire in register]
    loose = [wire for wire in members if wire not in owned]
    order = loose + owned if loose_first else owned + loose
    return [None if wire is None else order.index(wire) for wire in wires]


def with_symbols_renamed(circuit: Any, names: Mapping[str, str]) -> Any:
    spare = {item: Parameter(f"renaming {item.name}") for item in circuit.parameters if item.name in names}
    return circuit.assign_parameters(spare).assign_parameters(
        {spare[item]: Parameter(names[item.name]) for item in spare}
    )


def with_inputs_renamed(circuit: Any, text: str, names: Sequence[str]) -> Any:
    return with_symbols_renamed(circuit, dict(zip(re.findall(r"^input \S+ (.+);", text, re.MULTILINE), names)))
