"""Exact numbers as text. Python's own conversions refuse integers of more than 4,300 digits."""

import re
from fractions import Fraction
from functools import lru_cache

from pybridge.errors import InvalidInput
from pybridge.layer.spelling import plain, quoted
from pybridge.limits import MAX_DIGITS, MAX_IMPLIED_DIGITS

TOO_MANY_DIGITS = f"past the limit of {MAX_DIGITS:,} digits in a numerator or a denominator"

_SHORT_BITS = 2000
_SHORT_DIGITS = 600
_MAX_DECIMAL_PLACES = 60
_LARGEST = 10**MAX_DIGITS
_DECIMAL = re.compile(r"([+-]?) *+(?=\.?[0-9])([0-9]*+)\.?([0-9]*+)(?:[eE]([+-]?)([0-9]++))?")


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


def within_limit(value: Fraction) -> Fraction:
    """The value itself, unless it has too many digits."""
    if abs(value.numerator) > _LARGEST or value.denominator > _LARGEST:
        raise InvalidInput(f"the number is {TOO_MANY_DIGITS}")
    return value


def _integer(digits: str) -> int:
    if len(digits) < _SHORT_DIGITS:
        return int(digits)
    from flint import fmpz

    return int(fmpz(digits))


@lru_cache(maxsize=1024)
def _power_of_ten(exponent: int) -> int:
    return int(10**exponent)


def _not_a_number(text: str) -> InvalidInput:
    if re.search(r"[0-9],[0-9]", text):
        advice = "a comma is ambiguous; write a decimal point, and nothing between thousands"
    elif text.strip().lstrip("+-").lower() in ("nan", "inf", "infinity", "∞"):
        advice = "every number must be finite"
    else:
        advice = 'write it like 0.1, "1e-3" or "3/7"'
    return InvalidInput(f"{quoted(text)} is not a number: {advice}")


class NumberReader:
    """Reads the numbers of one file, exactly, and keeps count of the digits that they stand for.

    >>> [str(NumberReader().read(text)) for text in ("0.1", "−1E-3", " 6 / 14 ")]
    ['1/10', '-1/1000', '3/7']
    """

    def __init__(self) -> None:
        self._implied_digits = 0

    def read(self, text: str) -> Fraction:
        """The value of a decimal, or of one decimal over another."""
        if match := _DECIMAL.fullmatch(text):
            return self._decimal(match)
        matches = [_DECIMAL.fullmatch(side.strip()) for side in plain(text).split("/", 1)]
        sides = [self._decimal(match) for match in matches if match]
        if len(sides) < len(matches):
            raise _not_a_number(text)
        if len(sides) == 1:
            return sides[0]
        if not sides[1]:
            raise InvalidInput(f"{quoted(text)} divides by zero")
        return within_limit(sides[0] / sides[1])

    def count(self, digits: int) -> None:
        """Record a number of this many digits that the file does not spell out."""
        if digits > _SHORT_DIGITS:
            self._implied_digits += digits
            if self._implied_digits > MAX_IMPLIED_DIGITS:
                raise InvalidInput(
                    f"the powers so far stand for more than the limit of {MAX_IMPLIED_DIGITS:,} digits in all"
                )

    def _decimal(self, match: re.Match[str]) -> Fraction:
        sign, whole, places, exponent_sign, exponent = match.groups()
        if exponent is None and match.end() < _SHORT_DIGITS:
            return Fraction(int(sign + whole + places), _power_of_ten(len(places)))
        digits = (whole + places).lstrip("0")
        significant = digits.rstrip("0")
        if not significant:
            return Fraction(0)
        # The first twelve digits of an exponent are enough to show that it is too large.
        power = int(exponent_sign + (exponent.lstrip("0")[:12] or "0")) if exponent else 0
        shift = power - len(places) + len(digits) - len(significant)
        # Lowest terms can be shorter than the text, but not by this much.
        if max(len(significant), abs(shift)) > 4 * MAX_DIGITS:
            raise InvalidInput(f"{quoted(match[0])} is {TOO_MANY_DIGITS}")
        self.count(abs(power))
        value, scale = _integer(significant) * (-1 if sign == "-" else 1), _power_of_ten(abs(shift))
        return within_limit(Fraction(value * scale) if shift >= 0 else Fraction(value, scale))
