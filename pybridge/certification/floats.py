"""All cases at once in float64, with bounds on the rounding errors.

A head's sums are held as a float times a power of two, so no score overflows. The sums over the first
groups are tabled once, and each block of cases adds one choice for the other groups to that table.
Whatever overflows after that becomes infinite or NaN, and is left to `refine`.

The bounds assume only that each float operation is correctly rounded. They are generous: the errors that
they allow for are counted twice.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from math import comb, nan, prod
from typing import Any, TypeAlias

import numpy as np
from flint import ctx
from numpy.typing import NDArray

from pybridge.certification.balls import repeated_product, weight_ball
from pybridge.certification.cases import Cases
from pybridge.layer.formula import evaluate
from pybridge.layer.model import Head, Layer, RationalPost, ReluPost

Floats: TypeAlias = NDArray[np.float64]

_EPSILON = 2.0**-52
_UNDERFLOW = 2.0**-1000
_LARGE = 2**500
_NEGLIGIBLE_SHIFT = 1100
_NO_WEIGHT = -(2**30)
_BLOCK_ROWS = 2**12
_BLOCK_FLOATS = 2**21


def _floats(values: Iterable[Fraction]) -> Floats:
    return np.array([float(v) if abs(v.numerator) < _LARGE * v.denominator else nan for v in values])


@dataclass(frozen=True)
class FloatBalls:
    """Numbers that lie within `radius` of `middle`."""

    middle: Any
    radius: Any

    @staticmethod
    def rounded(middle: Any, radius: Any) -> FloatBalls:
        """Allow for a rounding of the middle, and for a few of the radius."""
        return FloatBalls(middle, radius * (1 + 8 * _EPSILON) + abs(middle) * _EPSILON + _UNDERFLOW)

    def __add__(self, other: FloatBalls) -> FloatBalls:
        return self.rounded(self.middle + other.middle, self.radius + other.radius)

    def __mul__(self, other: FloatBalls) -> FloatBalls:
        radius = abs(self.middle) * other.radius + self.radius * (abs(other.middle) + other.radius)
        return self.rounded(self.middle * other.middle, radius)

    def __neg__(self) -> FloatBalls:
        return FloatBalls(-self.middle, self.radius)

    def __pow__(self, exponent: int) -> FloatBalls:
        power: FloatBalls = repeated_product(self, exponent)
        return power

    def __truediv__(self, other: FloatBalls) -> FloatBalls:
        middle = self.middle / other.middle
        radius = 2 * (self.radius + abs(middle) * other.radius) / abs(other.middle)
        return self.rounded(middle, np.where(4 * other.radius < abs(other.middle), radius, nan))


@dataclass(frozen=True)
class Choices:
    """Choices of the number of ones in some groups. The last axis of each array runs over the choices."""

    exponent: NDArray[np.int32]
    """For each head, the power of two by which its sums are to be multiplied."""

    sums: Floats
    """For each head, D and then each N_k."""

    ones: NDArray[np.int64]
    first_input: NDArray[Any]
    inputs: NDArray[Any]
    """How many inputs make the choice."""

    def pick(self, choice: int) -> Choices:
        return Choices(*(array[..., choice : choice + 1] for array in vars(self).values()))

    def then(self, slower: Choices) -> Choices:
        """Every pair of a choice here and a choice there."""

        def flat(array: NDArray[Any]) -> NDArray[Any]:
            return array.reshape(*array.shape[:-2], -1)

        here, there = self.exponent[:, None, :], slower.exponent[:, :, None]
        exponent = np.maximum(here, there)
        sums = self.sums[:, :, None, :] * np.ldexp(1.0, here - exponent)[:, None]
        sums += slower.sums[:, :, :, None] * np.ldexp(1.0, there - exponent)[:, None]
        return Choices(
            flat(exponent),
            flat(sums),
            flat(np.add.outer(slower.ones, self.ones)),
            flat(np.add.outer(slower.first_input, self.first_input)),
            flat(np.multiply.outer(slower.inputs, self.inputs)),
        )


def _weights(head: Head, cases: Cases, a: int) -> dict[tuple[int, int], tuple[float, int]]:
    """Each weight as a float in [1/2, 1] and an exponent. Gaps too wide for a float to see are narrowed."""
    split = {}
    with ctx.workprec(80):
        for i, *_ in cases.groups:
            for b in (0, 1):
                mantissa, exponent = map(int, weight_ball(head, i, a, b).mid().man_exp())
                split[i, b] = mantissa / 2 ** mantissa.bit_length(), exponent + mantissa.bit_length()
    exponents = sorted({exponent for _, exponent in split.values()})
    narrowed = {exponents[0]: 0}
    for low, high in pairwise(exponents):
        narrowed[high] = narrowed[low] + min(high - low, _NEGLIGIBLE_SHIFT)
    return {key: (mantissa, narrowed[exponent]) for key, (mantissa, exponent) in split.items()}


class Sweep:
    """The outputs of a layer on all its cases."""

    def __init__(self, layer: Layer, cases: Cases) -> None:
        self._layer = layer
        self._cases = cases
        self._values = {
            (i, b): np.array([[1.0, *_floats(head.values[i][b])] for head in layer.heads])
            for i, *_ in cases.groups
            for b in (0, 1)
        }
        self._residual = [_floats(r) for r in layer.residual or [[Fraction(0)] * layer.d] * 2]
        maps = layer.post.maps if isinstance(layer.post, ReluPost) else ()
        self._maps = [(np.array([_floats(row) for row in m.weight]), _floats(m.bias)) for m in maps]

        # A head averages its values, so relative errors in its sums count against the largest of them.
        largest = np.abs(list(self._values.values())).max(axis=0).sum(axis=0)[1:]
        self._size = largest + np.abs(self._residual).max(axis=0)
        self._error = 4 * (len(cases.groups) + layer.h + 16) * _EPSILON * self._size + _UNDERFLOW

    def blocks(self) -> Iterator[tuple[Choices, FloatBalls]]:
        """The cases in order, a block at a time, with their outputs."""
        layer, groups = self._layer, self._cases.groups
        width = max([layer.h * (layer.d + 1), *(len(bias) for _, bias in self._maps)])
        rows = min(_BLOCK_ROWS, _BLOCK_FLOATS // width)
        sizes = [len(group) + 1 for group in groups[:-1]]
        tabled = max(k for k in range(len(groups)) if prod(sizes[:k]) <= rows)
        for a in (0, 1):
            weights = [_weights(head, self._cases, a) for head in layer.heads]
            *others, last = (self._choices(group, weights) for group in groups)
            table = reduce(Choices.then, others[:tabled], last.pick(a))
            for block in self._extensions(table, others[tabled:]):
                with np.errstate(all="ignore"):
                    z = (block.sums[:, 1:] / block.sums[:, :1]).sum(axis=0) + self._residual[a][:, None]
                    outputs = self._post(z)
                yield block, outputs

    def _extensions(
        self, table: Choices, groups: Sequence[Choices], chosen: Choices | None = None
    ) -> Iterator[Choices]:
        if not groups:
            yield table.then(chosen) if chosen else table
            return
        for ones in range(len(groups[-1].ones)):
            pick = groups[-1].pick(ones)
            yield from self._extensions(table, groups[:-1], pick.then(chosen) if chosen else pick)

    def _choices(
        self, group: Sequence[int], weights: Sequence[dict[tuple[int, int], tuple[float, int]]]
    ) -> Choices:
        size = len(group)
        ones = np.arange(size + 1)
        exponents, sums = [], []
        for b, count in enumerate((size - ones, ones)):
            mantissa, exponent = map(np.array, zip(*(head[group[0], b] for head in weights), strict=True))
            exponents.append(np.where(count > 0, exponent[:, None], _NO_WEIGHT).astype(np.int32))
            sums.append((mantissa[:, None] * self._values[group[0], b])[:, :, None] * count)
        top = np.maximum(*exponents)
        integer = np.int64 if self._layer.n < 62 else object
        return Choices(
            top,
            np.add(*(s * np.ldexp(1.0, e - top)[:, None] for s, e in zip(sums, exponents, strict=True))),
            ones,
            np.cumsum(np.array([0, *(1 << i for i in group)], dtype=integer)),
            np.array([comb(size, k) for k in range(size + 1)], dtype=integer),
        )

    def _post(self, z: Floats) -> FloatBalls:
        post = self._layer.post
        if isinstance(post, RationalPost):
            numerator, denominator = (
                evaluate(
                    formula,
                    lambda k: FloatBalls(z[k], self._error[k]),
                    lambda c: FloatBalls.rounded(_floats([c])[0], 0.0),
                )
                for formula in (post.numerator, post.denominator)
            )
            return numerator / denominator + FloatBalls(np.zeros(z.shape[1]), 0.0)
        size, error = self._size, self._error
        for depth, (weight, bias) in enumerate(self._maps):
            z = weight @ (np.maximum(z, 0) if depth else z) + bias[:, None]
            magnitude, rounding = np.abs(weight) + _UNDERFLOW, 2 * (len(size) + 4) * _EPSILON
            size = magnitude @ (size + error) + np.abs(bias)
            size = np.where(size < 2.0**1000, size, nan)
            error = (magnitude @ error) * (1 + rounding) + rounding * size + _UNDERFLOW
        return FloatBalls(z[0], error[0])
