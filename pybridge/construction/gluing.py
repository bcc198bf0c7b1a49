"""A layer from a design for each slice (`Proofs/Exact/Gluing.lean`).

Each coordinate is a bit or a constant over one head's denominator on one slice, and 0 on the other. So
the read-outs of the two slices can simply be added.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import TypeAlias

from pybridge.bounds.witness import Quotient, Summand
from pybridge.construction.heads import Numerator, head_denominator, head_with
from pybridge.layer.formula import ONE, Formula, Negation, Product, Variable, number, sum_of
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


_Term: TypeAlias = tuple[list[_Coordinate], int]


def _terms(last: int, summands: Sequence[Summand]) -> Iterator[_Term]:
    """Each monomial as a product of coordinates, with those that hold no bit first."""
    for summand in summands:
        for mask, coefficient in enumerate(summand.coefficients):
            if coefficient:
                positions = [i for i in range(mask.bit_length()) if mask >> i & 1]
                tops: list[int | _Top] = [*[_Top.ONE] * (len(summand.heads) - len(positions)), *positions]
                factors = [_Coordinate(last, *pair) for pair in zip(summand.heads, tops, strict=True)]
                yield factors or [_Coordinate(last, 0, _Top.DENOMINATOR)], coefficient


def _nested(terms: Iterable[_Term], variables: dict[_Coordinate, int]) -> Formula:
    """The sum of the terms by Horner's rule, which needs about one product for each. Coordinates are
    numbered in `variables` as they are met."""
    parts: list[Formula] = []
    cofactors: dict[_Coordinate, list[_Term]] = {}
    for factors, coefficient in terms:
        if factors:
            cofactors.setdefault(factors[0], []).append((factors[1:], coefficient))
        else:
            parts.append(number(coefficient))
    for coordinate, rest in cofactors.items():
        variable = Variable(variables.setdefault(coordinate, len(variables)))
        parts.append(_times(_nested(rest, variables), variable))
    return sum_of(parts)


def _times(formula: Formula, variable: Variable) -> Formula:
    """The product, written with no needless sign, 1 or parentheses."""
    match formula:
        case Negation(operand):
            return Negation(_times(operand, variable))
        case Product(factors):
            return Product((*factors, variable))
        case _:
            return variable if formula == ONE else Product((formula, variable))


def glued_layer(designs: Pair[Quotient]) -> Layer:
    """The layer that follows each design on its slice."""
    n = len(designs[0].weights[0])
    coordinates: dict[_Coordinate, int] = {}
    numerator = _nested((t for own in designs for t in _terms(own.last, own.numerator)), coordinates)
    denominator: Formula = ONE
    if any(design.denominator for design in designs):
        one = (Summand((), (1,)),)
        below = (t for own in designs for t in _terms(own.last, own.denominator or one))
        denominator = _nested(below, coordinates)
    heads = tuple(
        head_with(
            (designs[0].head_weights(j), designs[1].head_weights(j)),
            [coordinate.numerators(j, designs) for coordinate in coordinates],
        )
        for j in range(max(len(design.weights) for design in designs))
    )
    return Layer(n, heads, RationalPost(numerator, denominator))
