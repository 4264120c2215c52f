"""Gathering the Qiskit circuits of a script or a QPY file."""
