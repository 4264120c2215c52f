"""Code that runs beside pytket. It needs only the standard library, NumPy, pytket and Python 3.9."""
