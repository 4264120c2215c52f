"""Qiskit as a target."""
