"""What runs inside a host."""
