"""Runs beside the SDK: in its host, or in the sandbox."""
