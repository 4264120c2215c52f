"""A gate whose qubits are not in rising order is routed with them exchanged."""

import sys

import cirq
import networkx as nx

a, b = cirq.LineQubit.range(2)
circuit = cirq.Circuit(cirq.CNOT(b, a))
mapper = cirq.HardCodedInitialMapper({a: a, b: b})
routed = cirq.RouteCQC(nx.Graph([(a, b)]))(circuit, initial_mapper=mapper)
sys.exit(not cirq.allclose_up_to_global_phase(routed.unitary(), circuit.unitary()))
