"""Running Lean: the toolchain, the built library, and processes that never outlive their caller."""
