"""Triage and export: from a failure to one small, confirmed finding."""
