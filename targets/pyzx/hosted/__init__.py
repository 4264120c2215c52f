"""The part that runs in a host, and imports PyZX."""
