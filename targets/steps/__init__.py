"""The one engine that turns the tables of a compiler into subjects, settings and recipes. See docs/steps.md."""
