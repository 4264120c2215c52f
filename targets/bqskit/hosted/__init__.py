"""The part that runs in a host, and imports BQSKit."""
