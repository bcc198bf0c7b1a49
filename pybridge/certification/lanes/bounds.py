"""What the kernel will find for the size and the error of each ball, on whichever block it works.

Each step follows its namesake in `Proofs/Certificate/Lanes/Ball.lean` or `Proofs/Certificate/Margin`. No
bound there falls when its inputs grow, so bounds that hold for all blocks can stand in for each block's.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from math import ceil
from typing import NamedTuple

from pybridge.certification.lanes.weights import scaled_weights
from pybridge.layer.formula import Formula, Negation, Number, Power, Product, Sum, Variable
from pybridge.layer.model import Affine, Head, Layer, RationalPost


class Ball(NamedTuple):
    """Integers of size at most `mag`, each within `err` of what it stands for."""

    mag: int
    err: int


@dataclass(frozen=True)
class Precision:
    """The bits after the point: in the post-processing, in 1/D, and in a weight times a value."""

    fraction: int
    quotient: int
    product: int


@dataclass(frozen=True)
class HeadBounds:
    """A head, for one value of the last bit."""

    floor: int
    """Below every denominator."""

    ceiling: int
    """Above every denominator."""

    gains: tuple[Fraction, ...]
    """For each coordinate, the total size of the multiples of 1/D that make it."""

    slacks: tuple[Fraction, ...]
    """For each coordinate, what the rounding of the weights can add to that total."""


def head_bounds(head: Head, query: int, weight_bits: int, depth: int) -> HeadBounds:
    """Bounds for blocks of at most 2^depth inputs. The weights' bits must exceed their spread."""
    weights = scaled_weights(head, query, weight_bits)
    floor = sum(map(min, weights[:-1])) + weights[-1][query] - 1
    gains, slacks = [], []
    for k in range(len(head.values[0][0])):
        # The values are rounded down to integers, which `slack` and the last term of `gain` make up for.
        values = [(_scaled(zero[k], weight_bits), _scaled(one[k], weight_bits)) for zero, one in head.values]
        terms = [(w0 * v0, w1 * v1) for (w0, w1), (v0, v1) in zip(weights, values, strict=True)]
        first_inputs = [(zero,) for zero, _ in terms[:depth]] + terms[depth:-1] + [(terms[-1][query],)]
        gain = (
            max(sum(map(max, first_inputs)), -sum(map(min, first_inputs)))
            + sum(abs(one - zero) for zero, one in terms[:depth])
            + 2 * sum(map(sum, weights))
        )
        sizes = [(abs(v0) + 1, abs(v1) + 1) for v0, v1 in values]
        slack = 2 * (sum(map(max, sizes)) + sum(map(sum, sizes[:depth])))
        gains.append(Fraction(gain, floor << weight_bits))
        slacks.append(Fraction(slack, floor << weight_bits))
    return HeadBounds(floor, sum(map(sum, weights)), tuple(gains), tuple(slacks))


def _scaled(value: Fraction, bits: int) -> int:
    return (value.numerator << bits) // value.denominator


def _size(value: Fraction, bits: int) -> int:
    return (abs(value.numerator) << bits) // value.denominator


def total(balls: Iterable[Ball]) -> Ball:
    """The sum. A negation changes neither bound."""
    return Ball(*map(sum, zip(Ball(0, 0), *balls, strict=True)))


def _product(x: Ball, y: Ball) -> Ball:
    return Ball(x.mag * y.mag, x.mag * y.err + x.err * (y.mag + y.err))


class Run:
    """One block's computation. It notes the bits that a lane needs, and counts operations on all lanes."""

    def __init__(self, layer: Layer, heads: Sequence[HeadBounds], query: int, depth: int, bits: Precision):
        self._layer, self._depth, self._bits = layer, depth, bits
        self.lane_bits = max((layer.n + 1).bit_length(), *((2 * h.ceiling).bit_length() for h in heads))
        self.operations = 12 * depth + len(heads) * (16 + 9 * bits.quotient + 4 * depth)
        self._head_sum = [self._coordinate(heads, query, k) for k in range(layer.d)]

    def fit(self, x: Ball) -> Ball:
        self.lane_bits = max(self.lane_bits, (2 * x.mag).bit_length())
        return x

    def _shift(self, x: Ball, bits: int) -> Ball:
        self.operations += 2
        return Ball((self.fit(x).mag >> bits) + 1, (x.err >> bits) + 3)

    def _constant(self, value: Fraction) -> Ball:
        self.operations += 1
        return Ball(_size(value, self._bits.fraction), 1)

    def _combination(self, row: Sequence[Fraction], z: Sequence[Ball]) -> Ball:
        self.operations += 2 * len(row)
        bits = self._bits.fraction
        return self._shift(
            total(_product(Ball(_size(c, bits), 1), x) for c, x in zip(row, z, strict=True)), bits
        )

    def times(self, value: Fraction, x: Ball) -> Ball:
        return self._combination([value], [x])

    def _mul(self, x: Ball, y: Ball) -> Ball:
        self.operations += 6 * (2 * y.mag).bit_length() + 6
        return self._shift(_product(self.fit(x), self.fit(y)), self._bits.fraction)

    def _average(self, head: HeadBounds, k: int) -> Ball:
        n, bits = self._layer.n, self._bits
        self.operations += 2 * self._depth + 3
        reciprocal = self.fit(Ball(1 << bits.quotient, (2 * n << bits.quotient) // head.floor + 2))
        roundings = n + 2 * self._depth
        unit = 1 << bits.product
        scalars = Ball(ceil(head.gains[k] * unit) + roundings, ceil(head.slacks[k] * unit) + 2 * roundings)
        return _product(scalars, reciprocal)

    def _coordinate(self, heads: Sequence[HeadBounds], query: int, k: int) -> Ball:
        residual = self._layer.residual[query][k] if self._layer.residual else Fraction(0)
        spare = self._bits.product + self._bits.quotient - self._bits.fraction
        averages = total(self._average(head, k) for head in heads)
        return total([self._constant(residual), self._shift(averages, spare)])

    def _formula(self, formula: Formula) -> Ball:
        match formula:
            case Number(value):
                return self._constant(value)
            case Variable(index):
                return self._head_sum[index]
            case Negation(operand):
                self.operations += 2
                return self._formula(operand)
            case Sum(terms):
                self.operations += len(terms)
                return total(map(self._formula, terms))
            case Power(_, 0):
                return self._constant(Fraction(1))
            case Power(base, exponent):
                return reduce(self._mul, [self._formula(base)] * exponent)
            case Product((Number(value), second, *rest)):
                return reduce(self._factor, rest, self.times(value, self._formula(second)))
            case Product(factors):
                return reduce(self._factor, factors[1:], self._formula(factors[0]))

    def _factor(self, x: Ball, factor: Formula) -> Ball:
        if isinstance(factor, Number):
            return self.times(factor.value, x)
        return self._mul(x, self._formula(factor))

    def _affine(self, affine: Affine, z: Sequence[Ball]) -> list[Ball]:
        self.operations += 2 * len(z) + 12 * len(affine.bias)
        return [
            self.fit(total([self._combination(row, z), self._constant(bias)]))
            for row, bias in zip(affine.weight, affine.bias, strict=True)
        ]

    def numerator(self) -> Ball:
        post = self._layer.post
        if isinstance(post, RationalPost):
            return self._formula(post.numerator)
        z = self._head_sum
        for affine in post.maps:
            z = self._affine(affine, z)
        return z[0]

    def denominator(self) -> Ball:
        post = self._layer.post
        return (
            self._formula(post.denominator) if isinstance(post, RationalPost) else self._constant(Fraction(1))
        )

    def lacking_bits(self, x: Ball, least: Fraction) -> int:
        """How many more bits it takes to be sure of the sign of numbers no smaller than `least`."""
        return (2 * self.fit(x).err // (least * (1 << self._bits.fraction))).bit_length()
