"""The part of `qfuzz watch` that runs in the user's process. It records the calls of passes, and judges none."""
