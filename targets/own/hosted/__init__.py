"""The part that runs beside the user's module. It needs only the standard library and Python 3.9."""
