"""The dependency graph of the Lean library: reading it, asking it questions, and drawing it."""
