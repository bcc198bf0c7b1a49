"""Values that make each coordinate of a head a chosen affine function over the head's denominator."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from pybridge.bounds.witness import SliceWeights
from pybridge.layer.model import Pair, Vector, WeightedHead

_ZERO = Fraction(0)


@dataclass(frozen=True)
class Numerator:
    """constant + Σ slopes[i]·x_i, over the bits before the last. Slopes that are not listed are 0."""

    constant: Fraction | int = 0
    slopes: Sequence[Fraction | int] = ()

    def slope(self, position: int) -> Fraction | int:
        return self.slopes[position] if position < len(self.slopes) else 0


def head_denominator(weights: SliceWeights, last: int) -> Numerator:
    """The head's own denominator on a slice."""
    constant = sum(zero for zero, _ in weights[:-1]) + weights[-1][last]
    return Numerator(constant, [one - zero for zero, one in weights[:-1]])


def head_with(weights: Pair[SliceWeights], numerators: Sequence[Pair[Numerator]]) -> WeightedHead:
    """The head whose coordinate k is `numerators[k][a]` over its denominator, where the last bit is a.

    A position's two values are the solution of two equations, one for its slope on each slice. The last
    position makes up the constants. Positions with the same weights and slopes get the same values.
    """
    positions = list(zip(*weights, strict=True))

    @cache
    def solve(own: Pair[Pair[int]], slopes: tuple[Pair[Fraction | int], ...]) -> Pair[Vector]:
        (w00, w01), (w10, w11) = own
        determinant = w00 * w11 - w01 * w10
        return (
            tuple(Fraction(c1 * w01 - c0 * w11, determinant) if c0 or c1 else _ZERO for c0, c1 in slopes),
            tuple(Fraction(c1 * w00 - c0 * w10, determinant) if c0 or c1 else _ZERO for c0, c1 in slopes),
        )

    @cache
    def exact(own: Pair[Pair[int]]) -> Pair[Pair[Fraction]]:
        (w00, w01), (w10, w11) = own
        return (Fraction(w00), Fraction(w01)), (Fraction(w10), Fraction(w11))

    values = [
        solve(own, tuple((zero.slope(i), one.slope(i)) for zero, one in numerators))
        for i, own in enumerate(positions[:-1])
    ]

    def closing(last: int) -> Vector:
        own = weights[last]
        supplied = (
            sum(w[0] * v[0][k] for w, v in zip(own, values, strict=False) if v[0][k])
            for k in range(len(numerators))
        )
        return tuple(
            Fraction(wanted[last].constant - given, own[-1][last])
            for wanted, given in zip(numerators, supplied, strict=True)
        )

    return WeightedHead(tuple(map(exact, positions)), (*values, (closing(0), closing(1))))
