"""TKET's own simulator."""

from qfuzz.targets.simulators.base import Simulator, Simulators


class TketSimulators(Simulators):
    table = (Simulator("Circuit.get_statevector", 1, state="tket_state({})"),)
