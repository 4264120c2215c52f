"""From a failing case to a finding, and what other builds make of it."""
