"""The part of the Qiskit target that runs in a host, on every supported release."""
