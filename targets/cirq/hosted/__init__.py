"""The part of the Cirq target that runs inside a host."""
