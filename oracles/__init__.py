"""Reference semantics and the checks that judge a compilation."""
