"""What the kernel will find for the size and the error of each ball, on whichever block it works.

Each step follows its namesake in `Proofs/Certificate/Lanes/Ball.lean` or `Proofs/Certificate/Margin`. No
bound there falls when its inputs grow, so bounds that hold for all blocks can stand in for each block's.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from pybridge.certification.lanes.heads import HeadSizes
from pybridge.layer.formula import Formula, Negation, Number, Power, Product, Sum, Variable
from pybridge.layer.model import Affine, Layer, RationalPost


class Ball(NamedTuple):
    """Integers of size at most `mag`, each within `err` of what it stands for."""

    mag: int
    err: int


class Precision(NamedTuple):
    """The bits after the point: in a weight, in 1/D, in a weight times a value, and past the heads."""

    weight: int
    quotient: int
    product: int
    fraction: int


@dataclass(frozen=True)
class Slice:
    """A layer on the half of the cube with one value of the last bit, in blocks of 2^depth inputs."""

    layer: Layer
    query: int
    depth: int
    heads: tuple[HeadSizes, ...]
    reach: int
    """At least twice the size of any coordinate of the head sum."""


def _size(value: Fraction, bits: int) -> int:
    return (abs(value.numerator) << bits) // value.denominator


def total(balls: Iterable[Ball]) -> Ball:
    """The sum. A negation changes neither bound."""
    return Ball(*map(sum, zip(Ball(0, 0), *balls, strict=True)))


def _product(x: Ball, y: Ball) -> Ball:
    return Ball(x.mag * y.mag, x.mag * y.err + x.err * (y.mag + y.err))


class Run:
    """One block's computation. It notes the bits that a lane needs, and counts operations on all lanes."""

    def __init__(self, part: Slice, bits: Precision) -> None:
        self._part, self._bits = part, bits
        ceiling = max(head.most >> head.bits - bits.weight for head in part.heads)
        self.lane_bits = max(part.layer.n + 1, 2 * ceiling).bit_length()
        self.operations = 12 * part.depth + len(part.heads) * (16 + 9 * bits.quotient + 4 * part.depth)
        self._head_sum = [self._coordinate(k) for k in range(part.layer.d)]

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

    def _average(self, head: HeadSizes, k: int) -> Ball:
        n, depth, bits = self._part.layer.n, self._part.depth, self._bits
        self.operations += 2 * depth + 3
        floor = (head.least >> head.bits - bits.weight) - 2 * n - 1
        reciprocal = self.fit(Ball(1 << bits.quotient, (2 * n << bits.quotient) // floor + 2))
        slack = (2 * head.values[k] << bits.product) // (floor << head.bits) + 1
        size = (head.products[k] << bits.weight + bits.product) // (floor << head.bits) + 1
        roundings = n + 2 * depth
        return _product(Ball(size + slack + roundings, slack + 2 * roundings), reciprocal)

    def _tighten(self, x: Ball) -> Ball:
        limit = self._part.reach << self._bits.fraction
        if self.fit(x).mag <= 4 * limit:
            return x
        self.operations += 14
        return Ball(4 * limit, x.err) if 2 * x.err <= limit else x

    def _coordinate(self, k: int) -> Ball:
        residuals = self._part.layer.residual
        residual = self._constant(residuals[self._part.query][k] if residuals else Fraction(0))
        spare = self._bits.product + self._bits.quotient - self._bits.fraction
        averages = total(self._average(head, k) for head in self._part.heads)
        return self._tighten(total([residual, self._shift(averages, spare)]))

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
        post = self._part.layer.post
        if isinstance(post, RationalPost):
            return self._formula(post.numerator)
        z = self._head_sum
        for affine in post.maps:
            z = self._affine(affine, z)
        return z[0]

    def denominator(self) -> Ball:
        post = self._part.layer.post
        return (
            self._formula(post.denominator) if isinstance(post, RationalPost) else self._constant(Fraction(1))
        )

    def lacking_bits(self, x: Ball, least: Fraction) -> int:
        """How many more bits it takes to be sure of the sign of numbers no smaller than `least`."""
        return (2 * self.fit(x).err // (least * (1 << self._bits.fraction))).bit_length()
