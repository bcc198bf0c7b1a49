"""The shape of a layer: all that a bound knows about it."""

from dataclasses import dataclass

from pybridge.errors import InvalidInput
from pybridge.limits import MAX_BOUND_BITS, MAX_BOUND_COUNT


def require_between(value: object, least: int, most: int, place: str) -> None:
    """Refuse anything but a whole number in this range."""
    if not isinstance(value, int) or isinstance(value, bool):
        raise InvalidInput(f"expected a whole number, found {value!r}", place)
    if value < least:
        raise InvalidInput(f"must be at least {least}", place)
    if value > most:
        raise InvalidInput(f"is past the limit of {most:,}", place)


@dataclass(frozen=True)
class Shape:
    """Layers on `n` bits with `heads` heads, read out by P / Q with both degrees at most `degree`.

    With `polynomial` there is no Q. The dimension of the values is free.
    """

    n: int
    heads: int
    degree: int
    polynomial: bool = False

    def __post_init__(self) -> None:
        require_between(self.n, 1, MAX_BOUND_BITS, "n")
        require_between(self.heads, 0, MAX_BOUND_COUNT, "heads")
        require_between(self.degree, 0, MAX_BOUND_COUNT, "degree")

    @property
    def denominator_degree(self) -> int:
        return 0 if self.polynomial else self.degree

    @property
    def sign_degree(self) -> int:
        """With the last bit fixed, the output has the sign of a polynomial of this degree: 2hp or hp."""
        return self.heads * (self.degree + self.denominator_degree)

    @property
    def constant(self) -> bool:
        """With no head, or a read-out of degree 0, the output is the same on every input."""
        return self.sign_degree == 0
