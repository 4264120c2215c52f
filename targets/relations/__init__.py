"""Relations between compilations: other settings for a case that passed, and what they must not change."""
