"""The compilers under test, their host processes and their environments."""
