"""A layer whose sign changes at chosen numbers of ones (`Proofs/Exact/Construction.lean`).

On each slice the heads' denominators are γs + δ_j, for s ones. By partial fractions a coordinate can be any
polynomial of degree h in s over their product, so it carries h sign changes. The read-out multiplies and
divides the coordinates. Positions 1 to n − 1 are interchangeable.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import prod

from pybridge.bounds.slices import Levels, sign_changes
from pybridge.bounds.witness import counting_weights
from pybridge.construction.heads import Numerator, head_with
from pybridge.layer.formula import Variable, product_of
from pybridge.layer.model import Layer, Pair, RationalPost


def nearest_levels(levels: Levels, changes: int) -> Levels:
    """Alternating levels with only their middle changes kept, which is where most inputs lie."""
    low = max(len(levels) - 1 - changes, 0) // 2
    return tuple(levels[min(max(s, low), low + changes)] for s in range(len(levels)))


def _numerators(n: int, heads: int, last: int, sign: int, roots: Sequence[int]) -> list[Numerator]:
    """For each head its share of sign·Π(2r + 1 − 2s) / ΠD_j, with r over at most `heads` roots."""
    slope, offsets = 1 + last, [n + 2 * j for j in range(heads)]
    residues = [
        Fraction(sign * prod(2 * r + 1 + Fraction(2 * offset, slope) for r in roots))
        / prod(other - offset for other in offsets if other != offset)
        for offset in offsets
    ]
    # The quotient's limit for large s is a constant, which the first head supplies as a multiple of D/D.
    limit = sign * Fraction(-2, slope) ** heads if len(roots) == heads else Fraction(0)
    first = Numerator(residues[0] + limit * offsets[0], [limit * slope] * (n - 1))
    return [first, *map(Numerator, residues[1:])]


def symmetric_layer(levels: Pair[Levels], heads: int, degree: int) -> Layer:
    """A layer with these classes, of the least degree that `heads` heads allow, and no more heads than
    that needs. Its numerator has at most `degree` factors, and its denominator the rest."""
    n, changes = len(levels[0]), [sign_changes(own) for own in levels]
    most = max(1, *map(len, changes))
    dimension = -(-most // heads)
    heads = -(-most // dimension)

    def coordinate(k: int, last: int) -> list[Numerator]:
        sign = -1 if k == 0 and not levels[last][0] else 1
        return _numerators(n, heads, last, sign, changes[last][k::dimension])

    shares = [(coordinate(k, 0), coordinate(k, 1)) for k in range(dimension)]
    built = tuple(
        head_with(
            (counting_weights(n, j, 0), counting_weights(n, j, 1)),
            [(zero[j], one[j]) for zero, one in shares],
        )
        for j in range(heads)
    )
    factors = [Variable(k) for k in range(dimension)]
    return Layer(n, built, RationalPost(product_of(factors[:degree]), product_of(factors[degree:])))
