"""The error that a user can mend."""


class UsageError(Exception):
    """Bad input, or a missing or broken part of the set-up. The message is one line, and names the cause."""
