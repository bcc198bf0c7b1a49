"""One case in ball arithmetic, at any precision. Call these inside `flint.ctx.workprec`."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from flint import arb, arb_mat, ctx, fmpq

from pybridge.certification.cases import Cases
from pybridge.layer.formula import evaluate
from pybridge.layer.model import Head, Layer, RationalPost, SoftmaxHead


def rational(value: Fraction) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def ball(value: Fraction) -> arb:
    return arb(rational(value))


def exp_ball(score: fmpq) -> arb:
    """exp(score), to the working precision however large the score is."""
    with ctx.workprec(ctx.prec + int(abs(score).floor()).bit_length()):
        return arb(score).exp()


def weight_ball(head: Head, i: int, a: int, b: int) -> arb:
    """The weight of bit b at position i, when the last bit is a."""
    if isinstance(head, SoftmaxHead):
        return exp_ball(rational(head.scores[i][a][b]))
    return ball(head.weights[i][a][b])


class _Integral:
    """A ball whose powers are products: arb's own power of a ball round zero may be undefined."""

    def __init__(self, value: arb) -> None:
        self.value = value

    def __add__(self, other: "_Integral") -> "_Integral":
        return _Integral(self.value + other.value)

    def __mul__(self, other: "_Integral") -> "_Integral":
        return _Integral(self.value * other.value)

    def __neg__(self) -> "_Integral":
        return _Integral(-self.value)

    def __pow__(self, exponent: int) -> "_Integral":
        power: _Integral = repeated_product(self, exponent)
        return power


def repeated_product(base: Any, exponent: int) -> Any:
    """A positive power, by squaring."""
    result = base
    for bit in bin(exponent)[3:]:
        result = result * result * base if bit == "1" else result * result
    return result


def _relu(value: arb) -> arb:
    return value if value >= 0 else arb(0) if value <= 0 else value.union(arb(0))


class BallLayer:
    """A layer with its numbers as balls of the working precision."""

    def __init__(self, layer: Layer, cases: Cases) -> None:
        self._layer = layer
        self._cases = cases
        self._terms = [arb_mat(self._rows(a)) for a in (0, 1)]
        self._residual = [list(map(ball, r)) for r in layer.residual or [[Fraction(0)] * layer.d] * 2]
        maps = () if isinstance(layer.post, RationalPost) else layer.post.maps
        self._maps = [
            arb_mat([[*map(ball, row), ball(bias)] for row, bias in zip(m.weight, m.bias, strict=True)])
            for m in maps
        ]

    def _rows(self, a: int) -> list[list[arb]]:
        """For each group and bit, what one position adds to every head's D and N_k."""
        rows = []
        for i, *_ in self._cases.groups:
            for b in (0, 1):
                row = []
                for head in self._layer.heads:
                    weight = weight_ball(head, i, a, b)
                    row += [weight, *(weight * ball(value) for value in head.values[i][b])]
                rows.append(row)
        return rows

    def head_sum(self, ones: Sequence[int]) -> list[arb]:
        """Y, given the number of ones in each group."""
        counts = [c for group, k in zip(self._cases.groups, ones, strict=True) for c in (len(group) - k, k)]
        sums = (arb_mat([counts]) * self._terms[ones[-1]]).entries()
        total, width = self._residual[ones[-1]], self._layer.d + 1
        for start in range(0, len(sums), width):
            denominator, *numerators = sums[start : start + width]
            total = [y + numerator / denominator for y, numerator in zip(total, numerators, strict=True)]
        return total

    def gates(self, z: list[arb]) -> list[list[arb]]:
        """The outputs of each affine map of a ReLU network, before the ReLU."""
        outputs: list[list[arb]] = []
        for matrix in self._maps:
            inputs = list(map(_relu, outputs[-1])) if outputs else z
            outputs.append((matrix * arb_mat(len(inputs) + 1, 1, [*inputs, 1])).entries())
        return outputs

    def output(self, ones: Sequence[int]) -> tuple[arb, arb]:
        """The output's numerator and denominator."""
        z, post = self.head_sum(ones), self._layer.post
        if not isinstance(post, RationalPost):
            return self.gates(z)[-1][0], arb(1)
        numerator, denominator = (
            evaluate(formula, lambda k: _Integral(z[k]), lambda c: _Integral(ball(c))).value
            for formula in (post.numerator, post.denominator)
        )
        return numerator, denominator
