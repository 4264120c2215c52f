"""Aer's simulation methods, and the programs that they claim to run."""

from __future__ import annotations

import random
from collections.abc import Iterator

from qfuzz.program.features import Feature, features_of
from qfuzz.program.form import Data, Program
from qfuzz.program.gates import clifford_gates
from qfuzz.targets.compiler import Subject
from qfuzz.targets.settings import Device, Settings, Step
from qfuzz.targets.simulators.base import DERIVED, NESTED, Simulator, Simulators, within

_CLIFFORD = {*clifford_gates("standard"), "ecr", "iswap", "gphase"}
# Aer knows an operation by its name alone.
_AER_LACKS = {Feature.ODD_NAMES, Feature.BOX}
_AER_OPTIONS = {"enable_truncation": ("False",)}
_DENSE_OPTIONS = {
    **_AER_OPTIONS,
    "precision": ("'single'",),
    "fusion_threshold": ("1",),
    "fusion_max_qubit": ("2", "3"),
}
_AER_BASES = (("u", "cx"), ("rz", "sx", "x", "cz"), ("rz", "sx", "x", "ecr"), ("rx", "ry", "rz", "rzz", "cx", "swap"))


def _aer(method: str, share: float, state: bool = False, **more: object) -> Simulator:
    more.setdefault("takes", within(_AER_LACKS))
    calls = (f"aer_{result}({{}}, method={method!r})" for result in ("counts", "state")[: 1 + state])
    return Simulator(f"AerSimulator.{method}", share, *calls, **more)  # type: ignore[arg-type]


class Aer(Simulators):
    table = (
        _aer("statevector", 4, state=True, options={**_DENSE_OPTIONS, "shot_branching_enable": ("True",)}),
        _aer("automatic", 2, options=_AER_OPTIONS),
        _aer("density_matrix", 2, options=_DENSE_OPTIONS, widest=5),
        _aer(
            "matrix_product_state",
            3,
            reach=64,
            state=True,
            slow=True,
            options={
                **_AER_OPTIONS,
                "mps_sample_measure_algorithm": ("'mps_probabilities'",),
                "mps_swap_direction": ("'mps_swap_right'",),
            },
        ),
        _aer("stabilizer", 1, options=_AER_OPTIONS, takes=within(_AER_LACKS | DERIVED, _CLIFFORD), compiled_too=False),
    )

    def list_subjects(self) -> Iterator[Subject]:
        return super().list_subjects() if "qiskit-aer" in self.compiler.info.packages else iter(())

    def draw_before(self, program: Program, rng: random.Random) -> Settings:
        """Aer runs its own gates only, so most programs are translated first."""
        if features_of(program).isdisjoint(DERIVED | NESTED) and rng.random() < 0.7:
            return Settings()
        if rng.random() < 0.3:
            return self.compiler.draw(f"optimization_level_{rng.randrange(3)}", program, rng)
        device = Device(program.num_qubits, basis=rng.choice(_AER_BASES))
        return Settings((Step("transpile", Data(optimization_level=1) if rng.random() < 0.5 else Data()),), device)
