"""Qiskit's laws, with one file for each subject."""
