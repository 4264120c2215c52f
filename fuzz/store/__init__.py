"""A campaign's folder: its SQLite file, and every statement that reads or writes it."""
