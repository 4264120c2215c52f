"""TKET's laws, with one file for each part of its library."""
