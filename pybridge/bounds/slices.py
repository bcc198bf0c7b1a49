"""A target with its last bit fixed: the two slices that every bound is about."""

from itertools import pairwise
from typing import TypeAlias

from pybridge.errors import InvalidInput
from pybridge.layer.model import Pair
from pybridge.layer.target import Target, parse_target
from pybridge.limits import MAX_SYMMETRIC_TABLE_BITS, MAX_TABLE_BITS

Labels: TypeAlias = tuple[bool, ...]
"""A slice's classes, by the index of its n − 1 bits."""

Levels: TypeAlias = tuple[bool, ...]
"""A symmetric slice's classes, by the number of ones among its n − 1 bits."""


def checked_target(target: Target | str, n: int) -> Target:
    """The target, if it fits n bits and is within the limits."""
    if not isinstance(target, Target | str):
        raise InvalidInput(f"expected a name or a Target, found {type(target).__name__}", "target")
    try:
        parsed = parse_target(target, n)
    except InvalidInput as error:
        raise InvalidInput(error.cause, "target") from None
    large = parsed.table is not None and n > MAX_TABLE_BITS
    if large and (n > MAX_SYMMETRIC_TABLE_BITS or target_levels(parsed, n) is None):
        raise InvalidInput(
            f"a table on {n} bits is past the limit of n = {MAX_TABLE_BITS} "
            f"({MAX_SYMMETRIC_TABLE_BITS} if it is symmetric)",
            "target",
        )
    return parsed


def slice_labels(target: Target, n: int, last: int) -> Labels:
    """The classes of the inputs whose last bit is `last`."""
    size = 1 << (n - 1)
    return tuple(target.label(n, last * size + index) for index in range(size))


def levels_of(labels: Labels) -> Levels | None:
    """The slice by its number of ones, or None if that does not determine its class."""
    levels = tuple(labels[(1 << ones) - 1] for ones in range(len(labels).bit_length()))
    symmetric = all(label == levels[index.bit_count()] for index, label in enumerate(labels))
    return levels if symmetric else None


def target_levels(target: Target, n: int) -> Pair[Levels] | None:
    """Both slices by their numbers of ones, or None unless both are symmetric.

    >>> target_levels(Target("majority"), 3)
    ((False, False, True), (False, True, True))
    """

    def levels(last: int) -> Levels | None:
        if target.table is not None:
            return levels_of(slice_labels(target, n, last))
        return tuple(target.label(n, last << (n - 1) | (1 << ones) - 1) for ones in range(n))

    zero, one = levels(0), levels(1)
    return None if zero is None or one is None else (zero, one)


def sign_changes(levels: Levels) -> list[int]:
    """The levels s whose class differs from that of s + 1."""
    return [s for s, (here, above) in enumerate(pairwise(levels)) if here != above]
