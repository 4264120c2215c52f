"""Cirq's simulators, and the programs that they claim to run."""

from __future__ import annotations

from qfuzz.program.features import Feature
from qfuzz.targets.simulators.base import DERIVED, NESTED, Simulator, Simulators, within

_CLASSICAL = {"id", "x", "cx", "swap", "ccx", "cswap"}
# A loop gives a key a different number of records in each shot, which a result cannot hold.
_CIRQ_LACKS = {Feature.REPEAT_UNTIL}
_SPLITTING = {"split_untangled_states": ("False",)}
_PRECISION = {"dtype": ("np.complex128",)}


def _cirq(name: str, share: float, state: bool = False, **more: object) -> Simulator:
    more.setdefault("takes", within(_CIRQ_LACKS))
    calls = (f"cirq_{result}(cirq.{name}, {{}})" for result in ("counts", "state")[: 1 + state])
    return Simulator(name, share, *calls, **more)  # type: ignore[arg-type]


class CirqSimulators(Simulators):
    slow_effect = 0.5  # its shots run in Python
    table = (
        _cirq("Simulator", 4, state=True, reach=18, options=_SPLITTING | _PRECISION),
        _cirq("DensityMatrixSimulator", 2, options=_SPLITTING | _PRECISION, widest=4),
        _cirq("CliffordSimulator", 2, state=True, options={"split_untangled_states": ("True",)}, slow=True, widest=5),
        _cirq("StabilizerSampler", 1, slow=True, widest=5),
        _cirq(
            "ClassicalStateSimulator",
            0.5,
            takes=within(_CIRQ_LACKS | DERIVED | NESTED | {Feature.RESET, Feature.BARRIER, Feature.DELAY}, _CLASSICAL),
            compiled_too=False,
            slow=True,
        ),
    )
