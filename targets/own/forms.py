"""How a compiler describes the passes that its users write. See `Compiler.own_passes`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Form:
    """The parts of a `Recipe` that runs one form of pass. `source` and `traced` have `{0}` for the user's object."""

    source: str
    layout: str = ""
    problems: str = ""
    traced: str = ""
    dropped: str = ""  # follows `layout` where the contract lets qubits be dropped, if the SDK goes by their order


@dataclass(frozen=True)
class OwnPasses:
    circuit_class: str  # its name in the SDK's package
    sample: str  # statements that import the SDK and set `circuit` to a small one, on which a function is tried
    function: Form  # for a function from circuit to circuit
    classes: Mapping[str, Form] = field(default_factory=dict)  # by the name of a base class; the first match wins
    described: str = ""  # those classes, as a message names them
    refusing: tuple[str, ...] = ()  # the errors, beside NotImplementedError, by which a pass refuses a program
    borrows: bool = False  # whether the SDK's synthesis may borrow idle qubits, which it takes to be in |0>


def function_source(is_circuit: str) -> str:
    return f'compiled = {{0}}(circuit.copy())\nassert {is_circuit}, "the result is no circuit on the input\'s qubits"'
