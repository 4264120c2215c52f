"""Code that runs inside a host. It needs only the standard library, NumPy and Python 3.9."""
