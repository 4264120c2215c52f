"""Two versions of one compiler on the same cases: which bugs came, which went, and what got worse."""
