"""BQSKit, which joins through the `qfuzz.targets` entry point."""
