"""Exact witnesses about the slices of a table, in the form that `Proofs.Certificate.Bound` checks."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import TypeAlias

from pybridge.bounds.slices import Labels
from pybridge.layer.model import Pair

Coefficients: TypeAlias = tuple[int, ...]
"""A polynomial on a slice. Entry t multiplies the bits that are 1 in the input of index t."""

SliceWeights: TypeAlias = tuple[Pair[int], ...]
"""A head's weights on one slice, by position and bit. Lean's packing wants them all odd, but for those
of bit 1 on the slice 0, which are even: then the query changes every ratio."""


def polynomial_values(coefficients: Sequence[int], *, inverse: bool = False) -> list[int]:
    """A polynomial's values on every input, or with `inverse` the coefficients from the values.

    >>> polynomial_values([-1, 2, 2, -4])
    [-1, 1, 1, -1]
    """
    values, sign = list(coefficients), -1 if inverse else 1
    for position in range(len(values).bit_length() - 1):
        bit = 1 << position
        values = [v + sign * values[index ^ bit] if index & bit else v for index, v in enumerate(values)]
    return values


def counting_weights(n: int, head: int, last: int) -> SliceWeights:
    """Weights whose denominator is (1 + last)·s + n + 2·head, for s ones before the last bit."""
    return ((1, 2 + last),) * (n - 1) + ((2 * head + 1, 2 * head + 1),)


@dataclass(frozen=True)
class Threshold:
    """The slices' threshold degrees, polynomials that reach them, and an obstacle to a lower maximum."""

    degrees: Pair[int]
    polynomials: Pair[Coefficients]
    hard_slice: int
    obstacle: tuple[int, ...]


@dataclass(frozen=True)
class Summand:
    """A polynomial in the bits over the listed heads' denominators, which number at least its degree."""

    heads: tuple[int, ...]
    coefficients: Coefficients


@dataclass(frozen=True)
class Quotient:
    """A design for one slice: weights for some heads, and a read-out as two sums of summands."""

    last: int
    weights: tuple[SliceWeights, ...]
    numerator: tuple[Summand, ...]
    denominator: tuple[Summand, ...] | None = None

    def head_weights(self, head: int) -> SliceWeights:
        """The weights of a head, which may be one that only the other slice uses."""
        if head < len(self.weights):
            return self.weights[head]
        return counting_weights(len(self.weights[0]), head, self.last)

    def has_sign(self, labels: Labels) -> bool:
        """Whether the read-out has these classes, and no zero or pole, in exact arithmetic."""
        inputs = range(len(labels))
        totals = [
            [sum(w[x >> i & 1] for i, w in enumerate(head[:-1])) + head[-1][self.last] for x in inputs]
            for head in self.weights
        ]

        def values(summands: Sequence[Summand]) -> list[Fraction]:
            tables = [(polynomial_values(s.coefficients), s.heads) for s in summands]
            return [
                sum(
                    (Fraction(top[x], prod(totals[j][x] for j in heads)) for top, heads in tables), Fraction()
                )
                for x in inputs
            ]

        above = values(self.numerator)
        below = values(self.denominator) if self.denominator else [Fraction(1)] * len(labels)
        return all(
            p * q > 0 if label else p * q < 0 for p, q, label in zip(above, below, labels, strict=True)
        )
