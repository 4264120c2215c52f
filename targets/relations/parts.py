"""Compiling a unitary program in two halves, and composing the outputs."""

from __future__ import annotations

import random
from dataclasses import replace

from qfuzz.generators.objects import PARTIAL
from qfuzz.program.features import Feature, features_of, gate_names
from qfuzz.program.form import Program
from qfuzz.program.walk import is_unitary, remap
from qfuzz.targets.compiler import Declined
from qfuzz.targets.contract import Contract, Keeps

Placed = tuple[Program, tuple[int, ...]]  # qubit `q` starts on wire `q`, and ends on the wire at place `q`


def halves(program: Program, rng: random.Random) -> tuple[Program, Program]:
    # Each SDK has its own branch for fractional powers, and a partial object needs the input that it had.
    if Feature.FRACTIONAL_POWER in features_of(program) or gate_names(program) & PARTIAL:
        raise Declined("the halves have no meaning of their own")
    if len(program.body) < 2 or not is_unitary(program.body):
        raise Declined("only a unitary program of several operations has halves")
    cut = rng.randrange(1, len(program.body))
    return replace(program, body=program.body[:cut]), replace(program, body=program.body[cut:])


def keeps_whole_unitary(contract: Contract) -> bool:
    return contract.keeps is Keeps.STATE and not contract.zero_inputs


def composed(first: Placed, second: Placed) -> Placed:
    """The second starts where the first left each qubit, with the wires left in |0> as its spares."""
    (early, middle), (late, final) = first, second
    width = max(early.num_qubits, late.num_qubits)
    wires = [*middle, *(wire for wire in range(width) if wire not in middle)]
    whole = Program.of(width, early.body + remap(late.body, wires), max(early.num_bits, late.num_bits))
    return whole, tuple(wires[wire] for wire in final)
