"""What the simulators of all SDKs have in common. Each compiler lists its own in its `simulators.py`."""
