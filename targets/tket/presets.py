"""Whole compilations of the kind that TKET's back ends offer, and the members of its composite passes."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from typing import Any

from qfuzz.program.form import Data
from qfuzz.targets.settings import Step
from qfuzz.targets.steps.compiler import Composite
from qfuzz.targets.steps.drawing import Draft


def _step(name: str, **options: Any) -> Step:
    return Step(name, Data(options))


def _routed(rng: random.Random) -> Iterator[Step]:
    """For a superconducting device: optimise, map, clean up and rebase."""
    level = rng.randrange(4)
    basis = sorted((rng.choice(("CX", "CZ", "ECR")), "Rz", "SX", "X"))
    yield _step("DecomposeBoxes")
    yield _step(("RebaseTket", "SynthesiseTket", "FullPeepholeOptimise", "GreedyPauliSimp")[level])
    yield _step(rng.choice(("DefaultMappingPass", "CXMappingPass")), delay_measures=False)
    if level >= 2:
        yield _step("KAKDecomposition", allow_swaps=False)
        yield _step("CliffordSimp", allow_swaps=False)
    if level:
        yield _step("SynthesiseTket")
    yield _step("AutoRebase", gateset=basis)
    yield _step("AutoSquash", singleqs=["Rz", "SX", "X"])
    yield _step("RemoveRedundancies")


def _all_to_all(rng: random.Random) -> Iterator[Step]:
    """For trapped ions: optimise to TK2, then decompose to the native entangler."""
    level, entangler = rng.randrange(4), rng.choice(("ZZMax", "ZZPhase"))
    yield _step("DecomposeBoxes")
    if level == 3:
        yield _step("GreedyPauliSimp", allow_zzphase=True)
    elif level:
        yield _step("SynthesiseTK") if level == 1 else _step("FullPeepholeOptimise", target_2qb_gate="TK2")
        yield _step("NormaliseTK2")
        yield _step("DecomposeTK2", **{f"{entangler}_fidelity": 1.0})
    yield _step("AutoRebase", gateset=sorted((entangler, "PhasedX", "Rz")), allow_swaps=True)
    yield _step("ZZPhaseToRz")
    yield _step("RemoveRedundancies")
    yield _step("AutoSquash", singleqs=["PhasedX", "Rz"])
    yield _step("RemoveRedundancies")
    yield _step("FlattenRelabelRegistersPass", label="flat")


def _pipeline(name: str, steps: Callable[[random.Random], Iterator[Step]]) -> Composite:
    def draw(draft: Draft) -> None:
        for step in steps(draft.rng):
            draft.add_fixed(step)

    return Composite(name, "preset", 4, draw)


PIPELINES = (_pipeline("routed-pipeline", _routed), _pipeline("all-to-all-pipeline", _all_to_all))


def peephole_members(step: Step) -> list[Step]:
    """The passes whose transforms a peephole optimiser chains. TKET's callbacks show it as one step."""
    is_full, swaps = step.name == "FullPeepholeOptimise", step.options.get("allow_swaps", True)
    if is_full and step.options.get("target_2qb_gate") == "TK2":
        squash = _step("KAKDecomposition", target_2qb_gate="TK2", allow_swaps=swaps)
        clifford = _step("CliffordSimp", allow_swaps=swaps)
        three = _step("Transform.ThreeQubitSquash", target_2qb_gate="TK2")
        return [_step("SynthesiseTK"), squash, clifford, squash, _step("SynthesiseTK"), three, _step("SynthesiseTK")]
    synthesis, clifford = _step("SynthesiseTket"), _step("CliffordSimp", allow_swaps=swaps)
    squash = _step("KAKDecomposition", allow_swaps=swaps)
    if is_full:
        first = [synthesis, _step("KAKDecomposition", allow_swaps=False), clifford, synthesis]
        return [*first, squash, _step("Transform.ThreeQubitSquash"), clifford, synthesis]
    return [synthesis, squash, clifford, synthesis]
