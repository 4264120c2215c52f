"""Proves that a target works, by planting faults that the oracles must find."""

from __future__ import annotations

from qfuzz.oracles.examine import Examiner
from qfuzz.oracles.verdict import Kind
from qfuzz.program.form import Gate, Program
from qfuzz.targets.compiler import Recipe
from qfuzz.targets.contract import UP_TO_PHASE
from qfuzz.targets.settings import Settings
from qfuzz.targets.target import Target

_PROGRAM = Program.of(2, [Gate("h", (0,)), Gate("cx", (0, 1))])
_SWAPPED = Program.of(2, [Gate("h", (0,)), Gate("cx", (1, 0))])


def planted_faults_found(target: Target) -> dict[str, bool]:
    """Raises `TargetError` where a gate's translation is wrong."""
    target.check_gates()

    def gives(program: Program) -> str:
        return f"{target.render(program)}\ncompiled = circuit"

    trials = {
        "planted crash detected": ("__import__('ctypes').string_at(0)", Kind.CRASH),
        "planted miscompilation detected": (gives(_SWAPPED), Kind.MISCOMPILE),
        "correct output accepted": (gives(_PROGRAM), None),
    }
    batch = [(Settings(), Recipe(source, UP_TO_PHASE)) for source, _ in trials.values()]
    judgements = [result.judgement for result in Examiner(target, 10).open(_PROGRAM).run(batch)]
    return {
        name: judgement is not None and (judgement.kind is kind if kind else judgement.verdict == "pass")
        for (name, (_, kind)), judgement in zip(trials.items(), judgements, strict=True)
    }
