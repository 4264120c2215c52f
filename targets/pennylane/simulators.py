"""default.qubit: its final state, and its counts by each of its methods for mid-circuit measurements."""

from __future__ import annotations

from qfuzz.targets.simulators.base import Simulator, Simulators


def _sampler(method: str, share: float, slow: bool = False) -> Simulator:
    counts = f"device_counts({method!r}, {{}})"
    return Simulator(f"default.qubit.{method}", share, counts, compiled_too=False, slow=slow, widest=4)


class PennyLaneSimulators(Simulators):
    slow_effect = 0.5  # its shots run in Python
    table = (
        Simulator("default.qubit", 2, state="device_state('default.qubit', {})", compiled_too=False),
        _sampler("deferred", 1),
        _sampler("tree-traversal", 1),
        _sampler("one-shot", 1, slow=True),
    )
