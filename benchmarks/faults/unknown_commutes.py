"""Operations of which Cirq cannot tell are taken to commute."""

import sys

import cirq

a, b = cirq.LineQubit.range(2)
circuit = cirq.Circuit(cirq.X(a), cirq.CNOT(a, b), cirq.reset(a))
state = cirq.Simulator().simulate(cirq.transformers.insertion_sort_transformer(circuit)).final_state_vector
sys.exit(int(abs(state[0b01]) < 0.5))
