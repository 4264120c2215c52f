"""`qfuzz watch` and `pytest --qfuzz`: judges the calls that `targets.watching` has recorded in a user's process."""
