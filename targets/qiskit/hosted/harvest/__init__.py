"""Gathering the circuits of a script or a QPY file. It runs beside Qiskit, in the process of the script."""
