"""Settles one case: balls of rising precision, and exact algebra where they never leave zero."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from math import lcm

from flint import arb, ctx, fmpq

from pybridge.certification.balls import BallLayer, rational
from pybridge.certification.cases import Cases
from pybridge.certification.exact import Algebra, Exact, TooManyTerms
from pybridge.certification.wording import input_text
from pybridge.errors import InvalidInput, Undecided
from pybridge.layer.formula import evaluate
from pybridge.layer.model import Head, Layer, RationalPost, ReluPost, SoftmaxHead
from pybridge.limits import MAX_EXACT_PRODUCTS, MAX_PRECISION

FIRST_PRECISION = 96

ACCURACY = 14
"""An output is settled when it is exactly 0, or known to this many bits."""

# Past this precision, exact algebra is likely to cost the kernel less than longer balls do.
_EXACT_FROM = 1536

# A very deep network is worked out this many maps at a time, to spare the stack.
_RECURSION_STEP = 50


@dataclass(frozen=True)
class Settled:
    """An output, and what it took to find it."""

    output: arb
    precision: int
    steps: int = 0
    """The work of the exact algebra, if balls were not enough."""


def _precisions(start: int, stop: int) -> list[int]:
    return [min(start << k, stop) for k in range(((stop - 1) // start).bit_length() + 1)]


def _is_sharp(value: arb) -> bool:
    return value.is_finite() and value.rel_accuracy_bits() >= ACCURACY and not value.contains(0)


class Refiner:
    """Settles the cases of one layer, and keeps what they can share."""

    def __init__(self, layer: Layer, cases: Cases) -> None:
        self._layer = layer
        self._cases = cases
        self._balls = cache(lambda precision: BallLayer(layer, cases))
        self._precision = FIRST_PRECISION
        self._expect_zero = False

    def settle(self, case: int) -> Settled:
        """Raises `InvalidInput` at a pole, and `Undecided` at a limit."""
        ones = self._cases.ones(case)
        # Zeros come in numbers, so after one of them the longer balls are not tried first.
        stop = self._precision if self._expect_zero else max(self._precision, _EXACT_FROM)
        if settled := self._by_balls(ones, stop):
            return settled
        try:
            return self._exactly(case, ones)
        except TooManyTerms:
            if settled := self._by_balls(ones, MAX_PRECISION):
                return settled
            raise Undecided(
                f"{self._name(case)} is not settled by {MAX_PRECISION:,} bits of precision, and its exact "
                f"value takes more than {MAX_EXACT_PRODUCTS:,} products of terms: both limits ran out"
            ) from None

    def _name(self, case: int) -> str:
        return input_text(self._layer.n, self._cases.first_input(case))

    def _by_balls(self, ones: Sequence[int], stop: int) -> Settled | None:
        for precision in _precisions(self._precision, stop):
            with ctx.workprec(precision):
                numerator, denominator = self._balls(precision).output(ones)
                if _is_sharp(output := numerator / denominator):
                    self._precision = precision
                    return Settled(output, precision)
        return None

    def _exactly(self, case: int, ones: Sequence[int]) -> Settled:
        algebra = Algebra(self._unit)
        needed = self._precision

        def enclose(value: Exact) -> arb:
            nonlocal needed
            if not value.numerator:
                return arb(0)
            for precision in _precisions(FIRST_PRECISION, MAX_PRECISION):
                with ctx.workprec(precision):
                    if _is_sharp(enclosure := value.enclose()):
                        needed = max(needed, precision)
                        return enclosure
            raise Undecided(f"{self._name(case)} is not settled: {MAX_PRECISION:,} bits of precision ran out")

        @cache
        def gate(depth: int, r: int) -> Exact:
            """Input r of affine map number `depth`. Only what the output needs is worked out."""
            if depth == 0:
                return self._coordinate(algebra, ones, r)
            if hints[depth - 1][r] < 0:
                return algebra.constant(fmpq(0))
            value = affine(depth - 1, r)
            return value if hints[depth - 1][r] > 0 or enclose(value) > 0 else algebra.constant(fmpq(0))

        def affine(depth: int, r: int) -> Exact:
            assert isinstance(post, ReluPost)
            row = enumerate(post.maps[depth].weight[r])
            return sum(
                (constant(c) * gate(depth, k) for k, c in row if c), constant(post.maps[depth].bias[r])
            )

        def constant(value: Fraction) -> Exact:
            return algebra.constant(rational(value))

        post = self._layer.post
        with ctx.workprec(self._precision):
            balls = self._balls(self._precision)
            if isinstance(post, RationalPost):
                top, bottom = balls.output(ones)
                if not _is_sharp(bottom):
                    bottom = enclose(evaluate(post.denominator, lambda k: gate(0, k), constant))
                if bottom.is_zero():
                    raise InvalidInput(f"it is exactly 0 at {self._name(case)}: a pole", "post.denominator")
                if not _is_sharp(top):
                    top = enclose(evaluate(post.numerator, lambda k: gate(0, k), constant))
                output = top / bottom
            else:
                hints = balls.gates(balls.head_sum(ones))
                for depth in range(_RECURSION_STEP, len(post.maps), _RECURSION_STEP):
                    for r in range(len(hints[depth - 1])):
                        gate(depth, r)
                output = enclose(affine(len(post.maps) - 1, 0))
        self._expect_zero = output.is_zero()
        return Settled(output, needed, max(algebra.steps, 1))

    @cached_property
    def _unit(self) -> int:
        """A common denominator of the scores."""
        tables = [head.scores for head in self._layer.heads if isinstance(head, SoftmaxHead)]
        return lcm(*(s.denominator for table in tables for entry in table for pair in entry for s in pair))

    def _term(self, head: Head, i: int, a: int, b: int) -> tuple[int, fmpq]:
        if isinstance(head, SoftmaxHead):
            score = head.scores[i][a][b]
            return score.numerator * (self._unit // score.denominator), fmpq(1)
        return 0, rational(head.weights[i][a][b])

    def _coordinate(self, algebra: Algebra, ones: Sequence[int], k: int) -> Exact:
        """Coordinate k of the head sum."""
        a, residual = ones[-1], self._layer.residual
        picks = [
            (group[0], b, count)
            for group, c in zip(self._cases.groups, ones, strict=True)
            for b, count in enumerate((len(group) - c, c))
            if count
        ]
        total = algebra.constant(rational(residual[a][k]) if residual else fmpq(0))
        for head in self._layer.heads:
            terms = [(*self._term(head, i, a, b), count, head.values[i][b][k]) for i, b, count in picks]
            if numerator := algebra.sum((q, c * count * rational(v)) for q, c, count, v in terms):
                total += algebra.quotient(numerator, algebra.sum((q, c * count) for q, c, count, _ in terms))
        return total
