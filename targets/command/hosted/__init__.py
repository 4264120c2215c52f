"""The part that runs in a host."""
