"""Writes the script and the report that prove a finding without qfuzz."""
