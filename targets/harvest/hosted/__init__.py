"""The code that runs beside Qiskit, in the process of the script."""
