"""Every size limit, in one place. docs/limits.md explains them. Work past a limit is refused at once."""

# The layer file.
MAX_FILE_BYTES = 64 * 2**20
MAX_BITS = 1024
MAX_HEADS = 64
MAX_DIMENSION = 1024
MAX_DEGREE = 64
MAX_DIGITS = 10_000
MAX_NESTING = 100

# Identities.
MAX_EXPANDED_TERMS = 20_000

# Lean.
DEFAULT_TIMEOUT_SECONDS = 600.0
