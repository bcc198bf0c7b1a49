"""Exact numbers as text. Python's own conversions refuse integers of more than 4,300 digits."""

from fractions import Fraction
from functools import lru_cache

_SHORT_BITS = 2000
_MAX_DECIMAL_PLACES = 60


def integer_text(value: int) -> str:
    """The decimal digits of an integer of any size."""
    if value.bit_length() < _SHORT_BITS:
        return str(value)
    from flint import fmpz

    return str(fmpz(value))


@lru_cache(maxsize=4096)
def _decimal_places(denominator: int) -> int | None:
    return next((k for k in range(_MAX_DECIMAL_PLACES + 1) if 10**k % denominator == 0), None)


def fraction_text(value: Fraction) -> str:
    """An integer, or a fraction in lowest terms."""
    numerator = integer_text(value.numerator)
    return numerator if value.denominator == 1 else f"{numerator}/{integer_text(value.denominator)}"


def number_text(value: Fraction) -> str:
    """The number exactly: as a decimal where one of moderate length exists, or else as a fraction.

    >>> [number_text(Fraction(text)) for text in ("-0.050", "3/7", "12")]
    ['-0.05', '3/7', '12']
    """
    places = _decimal_places(value.denominator)
    if not places:
        return fraction_text(value)
    digits = integer_text(abs(value.numerator) * 10**places // value.denominator).zfill(places + 1)
    return f"{'-' if value.numerator < 0 else ''}{digits[:-places]}.{digits[-places:]}"
