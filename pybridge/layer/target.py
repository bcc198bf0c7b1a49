"""The Boolean function that a layer should compute."""

from dataclasses import dataclass

NAMES = ("parity", "majority", "and", "or")


@dataclass(frozen=True)
class Target:
    """One of `NAMES`, or `name="table"` with a character 0 or 1 for each input.

    An input's index is x1 + 2·x2 + 4·x3 + ….

    >>> [Target("majority").label(3, index) for index in range(8)]
    [False, False, False, True, False, True, True, True]
    """

    name: str
    table: str | None = None

    def label(self, n: int, index: int) -> bool:
        """The class of the input with this index."""
        if self.table is not None:
            return self.table[index] == "1"
        ones = index.bit_count()
        return {"parity": ones % 2 == 1, "majority": 2 * ones > n, "and": ones == n, "or": ones > 0}[
            self.name
        ]
