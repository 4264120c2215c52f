"""The code that runs inside the sandbox. It needs only the standard library and Qiskit."""
