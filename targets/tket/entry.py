"""The form in which passes and operations are listed, and what is known of a circuit between them."""

from __future__ import annotations

import random
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any, Literal, TypeAlias

from qfuzz.program.form import Data, Program
from qfuzz.targets.compiler import Declined, HostInfo
from qfuzz.targets.contract import EXACT, Contract
from qfuzz.targets.devices import components
from qfuzz.targets.settings import Device


class Trait(StrEnum):
    """Something that a circuit may have, and that some steps do not take."""

    BOXES = "boxes"
    WIDE_GATES = "gates on more than two qubits"
    BARRIERS = "barriers"
    SYMBOLS = "symbols"
    BITS = "classical bits"
    MEASUREMENTS = "measurements"
    MID_MEASUREMENTS = "mid-circuit measurements"
    RESETS = "resets"
    CONDITIONS = "conditions"
    CLASSICAL = "classical operations"
    TABLES = "truth tables"
    WIRE_SWAPS = "an implicit permutation"
    MARKED_QUBITS = "created or discarded qubits"
    FEWER_QUBITS = "its idle qubits removed"
    UNROUTED = "gates off the device's couplings"
    UNNORMALISED = "TK2 gates outside the Weyl chamber"


Traits: TypeAlias = frozenset[Trait]
Gates: TypeAlias = frozenset[str]


def traits(*members: Trait) -> Traits:
    return frozenset(members)


def gates(names: str) -> Gates:
    return frozenset(names.split())


DYNAMIC = traits(Trait.MID_MEASUREMENTS, Trait.RESETS, Trait.CONDITIONS, Trait.CLASSICAL)
MEASURED = traits(Trait.MEASUREMENTS)
BIT_TRAFFIC = traits(Trait.CONDITIONS, Trait.CLASSICAL)
NOT_UNITARY = DYNAMIC | {Trait.MEASUREMENTS}


@dataclass(frozen=True)
class State:
    """An upper bound on a circuit. `gates` holds its operation types, and is None where they are not known."""

    traits: Traits
    gates: Gates | None
    width: int


@dataclass(frozen=True)
class Site:
    """One use of an entry. `number` tells its variables from those of other steps."""

    options: Data
    state: State
    device: Device | None
    program: Program
    info: HostInfo
    number: int

    def __getitem__(self, option: str) -> Any:
        return self.options[option]

    def architecture(self) -> Device:
        """The device, which the source calls `architecture`."""
        device = self.device
        if device is None or not device.edges or device.num_qubits < self.state.width:
            raise Declined("the step needs a coupled device with room for the circuit")
        if len(components(device.num_qubits, device.edges)) > 1:
            raise Declined("TKET does not route on a disconnected device")
        return device


Kind: TypeAlias = Literal["pass", "transform", "statements"]
Choices: TypeAlias = Sequence[Any]
Text: TypeAlias = str | Callable[[Site], str]


@dataclass(frozen=True)
class Entry:
    """One step.

    A `pass` or `transform` is made by calling `name` with `arguments` and the `keywords` that are set. For
    `statements`, `arguments` is the source itself. Leaving out a keyword or option gives its first choice. Every pass
    also takes `serialised`, which sends it through its dictionary form, and `verified`, which checks the postconditions
    that it declares.

    A step is declined on the traits that it `rejects`. Those that it `dislikes`, and gates outside `accepts`, are
    usually removed by earlier steps; a pass checks them itself. One of the `lead_ins` runs first, to give it work.
    A step has little to do on a circuit with none of the traits or gates that it `wants`, and seldom gets one.

    `gives` holds the gates of its output (None: unknown), and `problems` checks that. `maps` says how it moves
    qubits: in a `CompilationUnit`, or by a dictionary `renamed` (whole wires) or `moved` (outputs), plus its number.
    """

    name: str
    arguments: Text = ""
    kind: Kind = "pass"
    category: Literal["preset", "pass", "sequence", "operation", "synthesis", "format"] = "pass"
    share: float = 1.0
    contract: Contract | Callable[[Data], Contract] = EXACT
    keywords: Mapping[str, Choices] = field(default_factory=dict)
    options: Mapping[str, Choices] = field(default_factory=dict)
    draw: Callable[[random.Random], dict[str, Any]] | None = None  # for options that are no independent choices
    requires: str = ""  # a name, or something that the host offers, where `name` is not a pass
    rejects: Traits = frozenset()
    dislikes: Traits = frozenset()
    accepts: Gates | None = None
    wants: frozenset[str] = frozenset()
    widest: int = 1000
    costly: bool = False  # takes milliseconds for each gate, so large programs would only time out
    lead_ins: Sequence[Sequence[str]] = ()
    runs: Sequence[str] = ()  # passes that it calls, which take the blame where they fail alone
    removes: Traits = frozenset()
    adds: Traits = frozenset()
    keeps_coupling: bool = False
    singles_only: bool = False  # documented to rewrite single-qubit gates, so it must leave the others
    gives: Gates | Callable[[Site], Gates | None] | None = None
    problems: Text = ""
    maps: Literal["", "unit", "renamed", "moved"] = ""
    on_device: bool = False
    serialisable: bool = True
    guard: Text = ""
    layout: str = ""
    reload: str = ""

    @cached_property
    def defaults(self) -> Data:
        return Data({option: choices[0] for option, choices in {**self.keywords, **self.options}.items()})


def text_of(text: Text, site: Site) -> str:
    return text if isinstance(text, str) else text(site)


def same_gates(site: Site) -> Gates | None:
    return site.state.gates


def op_types(names: Collection[str]) -> str:
    return f"{{{', '.join(f'OpType.{name}' for name in sorted(names))}}}" if names else "set()"


def require_types(site: Site, names: Sequence[str]) -> None:
    missing = [name for name in names if f"OpType.{name}" not in site.info.offers]
    if missing:
        raise Declined(f"this release has no {missing[0]}")


def require_name(site: Site, name: str) -> str:
    if name not in site.info.names:
        raise Declined(f"this release has no {name}")
    return name


_ENUMERATIONS = {
    "target_2qb_gate": "OpType",
    "cx_config": "CXConfigType",
    "strat": "PauliSynthStrat",
    "synth_strat": "PauliSynthStrat",
    "cnotsynthtype": "CNotSynthType",
}
_CIRCUITS = {"SX SX": "Circuit(1).SX(0).SX(0)", "H Z H": "Circuit(1).H(0).Z(0).H(0)"}


def keyword_source(keyword: str, value: Any) -> str:
    if keyword in _ENUMERATIONS:
        return f"{keyword}={_ENUMERATIONS[keyword]}.{value}"
    if keyword == "ZZPhase_fidelity":
        return f"{keyword}=lambda angle: {value!r}"
    if keyword == "transform":
        return f"{keyword}=lambda part: PassSelector([{value}()], lambda each: each.n_gates).apply(part)"
    if keyword.endswith("_opgroups"):
        return f"{keyword}={{{', '.join(map(repr, value))}}}"
    if keyword.endswith("_types"):
        return f"{keyword}={op_types(value)}"
    return f"{keyword}={_CIRCUITS[value] if keyword == 'xcirc' else repr(value)}"


BOX_FILTERS = ("excluded_types", "included_types", "excluded_opgroups")
OFF_ON = (False, True)
ON_OFF = (True, False)
CX_CONFIGS = ("Snake", "Star", "Tree", "MultiQGate")
STRATEGIES = ("Sets", "Pairwise", "Individual")
TWO_QUBIT_TARGETS = ("CX", "TK2")
