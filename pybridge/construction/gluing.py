"""A layer from a design for each slice (`Proofs/Exact/Gluing.lean`).

Each coordinate is a bit or a constant over one head's denominator on one slice, and 0 on the other. So
the read-outs of the two slices can simply be added.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import zip_longest

from pybridge.bounds.witness import Quotient, Summand
from pybridge.construction.heads import Numerator, head_denominator, head_with
from pybridge.layer.formula import ONE, Formula, Negation, Variable, number, product_of, sum_of
from pybridge.layer.model import Layer, Pair, RationalPost


class _Top(Enum):
    ONE = "1"
    DENOMINATOR = "D"


@dataclass(frozen=True)
class _Coordinate:
    """On the slice `last`, the bit at the position `top` (or 1, or D itself) over this head's D."""

    last: int
    head: int
    top: int | _Top

    def numerators(self, head: int, designs: Pair[Quotient]) -> Pair[Numerator]:
        if head != self.head:
            own = Numerator()
        elif self.top is _Top.ONE:
            own = Numerator(1)
        elif self.top is _Top.DENOMINATOR:
            own = head_denominator(designs[self.last].head_weights(head), self.last)
        else:
            own = Numerator(0, [0] * self.top + [1])
        return (Numerator(), own) if self.last else (own, Numerator())


def glued_layer(designs: Pair[Quotient]) -> Layer:
    """The layer that follows each design on its slice."""
    n = len(designs[0].weights[0])
    coordinates: dict[_Coordinate, int] = {}

    def terms(last: int, summands: Sequence[Summand]) -> Iterator[Formula]:
        for summand in summands:
            for mask, coefficient in enumerate(summand.coefficients):
                if not coefficient:
                    continue
                positions = (i for i in range(n - 1) if mask >> i & 1)
                factors = [
                    _Coordinate(last, head, _Top.ONE if position is None else position)
                    for head, position in zip_longest(summand.heads, positions)
                ] or [_Coordinate(last, 0, _Top.DENOMINATOR)]
                variables = [Variable(coordinates.setdefault(c, len(coordinates))) for c in factors]
                size = [] if abs(coefficient) == 1 else [number(abs(coefficient))]
                term = product_of([*size, *variables])
                yield Negation(term) if coefficient < 0 else term

    numerator = sum_of(term for design in designs for term in terms(design.last, design.numerator))
    denominator: Formula = ONE
    if any(design.denominator for design in designs):
        one = (Summand((), (1,)),)
        denominator = sum_of(t for design in designs for t in terms(design.last, design.denominator or one))
    heads = tuple(
        head_with(
            (designs[0].head_weights(j), designs[1].head_weights(j)),
            [coordinate.numerators(j, designs) for coordinate in coordinates],
        )
        for j in range(max(len(design.weights) for design in designs))
    )
    return Layer(n, heads, RationalPost(numerator, denominator))
