"""The public API. Users import its names from `qfuzz` itself."""
