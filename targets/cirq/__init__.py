"""The Cirq target."""
