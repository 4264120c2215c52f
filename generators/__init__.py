"""Sources of programs: grammar, templates and mutation."""
