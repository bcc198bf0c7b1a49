"""Lean goals: statements and proofs, as text for the judge."""
