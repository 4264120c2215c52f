"""Functions that are copied into reproducers. They share no code with the reference."""
