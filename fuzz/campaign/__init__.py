"""A campaign: its options, its workers and their jobs, and the folder that keeps its state."""
