"""PyZX, which joins through the `qfuzz.targets` entry point as any other package's compiler would."""
