"""Aims a campaign at a diff: `diff` reads it, `survey` learns who runs it, and `plan` shares out the time."""
