"""A head's weights as the kernel rounds them (`Proofs/Certificate/Enclosure`)."""

from fractions import Fraction
from math import ceil

from pybridge.layer.model import Head, Pair, SoftmaxHead

_ABOVE_LOG2_E = Fraction(1443, 1000)


def exp_neg(bits: int, x: Fraction) -> int:
    """2^bits·exp(-x), rounded down by at most 2: the number that Lean's `expNeg` gives.

    >>> exp_neg(20, Fraction(1)), exp_neg(20, Fraction(250_000))
    (385749, 0)
    """
    if x >= bits:
        return 0
    steps = (bits + (bits * bits + 2).bit_length() - 1) // 4 + 1
    wide = 8 * steps
    power = max((1 << wide) - (x.numerator << 4 * steps) // x.denominator - 1, 0)
    for _ in range(steps):
        power = power**16 >> 15 * wide
    return power >> wide - bits


def _entries(head: Head, query: int) -> list[Pair[Fraction]]:
    return [position[query] for position in (head.scores if isinstance(head, SoftmaxHead) else head.weights)]


def scaled_weights(head: Head, query: int, bits: int) -> list[Pair[int]]:
    """The weights of each position's two bits, when the last bit is `query` and the largest is 2^bits."""
    entries = _entries(head, query)
    top = max(map(max, entries))
    if isinstance(head, SoftmaxHead):
        return [(exp_neg(bits, top - zero), exp_neg(bits, top - one)) for zero, one in entries]
    return [((zero * 2**bits) // top, (one * 2**bits) // top) for zero, one in entries]


def spread_bits(head: Head, query: int) -> int:
    """A bound on log2 of the largest weight over the least denominator."""
    entries = _entries(head, query)
    top = max(map(max, entries))
    always_there = max([entries[-1][query], *map(min, entries[:-1])])
    if isinstance(head, SoftmaxHead):
        return ceil((top - always_there) * _ABOVE_LOG2_E)
    return (top // always_there).bit_length()
