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
# A product stays factored if it has more terms than this, or if one of the next four is passed.
MAX_EXPANDED_TERMS = 20_000
MAX_EXPANDED_BYTES = 32 * 2**20
MAX_PACKED_BYTES = 200 * 2**30
MAX_EXPANSION_STEPS = 100_000_000
MAX_SPARSE_STEPS = 600_000
MAX_COLLECTED_TERMS = 500
MAX_INLINED_CHARACTERS = 200_000_000

# The numeric check.
MAX_CHECKED_CUBE_BITS = 10
NUMERIC_SAMPLES = 64

# Lean.
DEFAULT_TIMEOUT_SECONDS = 600.0
