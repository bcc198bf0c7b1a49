"""Polynomial text to a `Formula`, with the precedence of Python, sympy and Lean.

    sum     = [+ | -] product {(+ | -) product}
    product = factor {(* | /) factor}           a divisor is a constant other than 0
    factor  = (+ | -) factor | atom [^ factor]  an exponent is a constant whole number
    atom    = number | variable | ( sum )

Each part's degree and size are known as soon as it is read, so a part past a limit is never worked out.
"""

import re
from fractions import Fraction
from math import log10
from typing import NamedTuple

from pybridge.errors import InvalidInput
from pybridge.layer.formula import Formula, Negation, Number, Power, Variable, number, product_of, sum_of
from pybridge.layer.numbers import TOO_MANY_DIGITS, NumberReader, number_text, within_limit
from pybridge.layer.spelling import plain, quoted
from pybridge.limits import MAX_COEFFICIENT_DIGITS, MAX_DEGREE, MAX_DIGITS, MAX_EXPONENT, MAX_NESTING

_TOKEN = re.compile(
    r"\s*+(?:(?P<number>(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?)"
    r"|(?P<variable>[zZ](?:_?[0-9]++|_\{[0-9]++\}|[₀-₉]++))"
    r"|(?P<raised>[⁰¹²³⁴-⁹]++)|(?P<name>[^\W\d]\w*+)|(?P<sign>\*\*|\S)|(?P<end>\Z))"
)
_RAISED_POINT = re.compile("·[0-9]")
_SMALL_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉", "0123456789" * 2, "zZ_{}")


class _Part(NamedTuple):
    formula: Formula
    degree: int
    digits: float
    """About how long a coefficient can be."""

    value: Fraction | None = None
    """Known exactly when the degree is 0."""

    literal: bool = False


def _constant(formula: Formula, value: Fraction, literal: bool = False) -> _Part:
    return _Part(formula, 0, log10(max(abs(value.numerator), value.denominator)), value, literal)


def _negated(part: _Part) -> _Part:
    return _Part(Negation(part.formula), part.degree, part.digits, part.value and -part.value)


class _Parser:
    def __init__(self, text: str, d: int, numbers: NumberReader) -> None:
        self.d = d
        self.numbers = numbers
        self.tokens = _TOKEN.finditer(text)
        self.variables: dict[str, _Part] = {}
        self.advance()

    def advance(self) -> None:
        self.match = next(self.tokens)
        self.kind = self.match.lastgroup or "end"
        self.token = self.match[self.kind].replace("·", "*")

    def skip(self, *signs: str) -> bool:
        found = self.token in signs
        if found:
            self.advance()
        return found

    def unexpected(self, wanted: str) -> InvalidInput:
        if self.kind == "end":
            return InvalidInput(f"expected {wanted}")
        if self.kind == "name":
            return InvalidInput(f"unknown name {quoted(self.token)}: {self.known_variables()}")
        if self.token == ",":
            return InvalidInput("a comma is ambiguous; write a decimal point, and nothing between thousands")
        if self.kind in ("number", "variable") or self.token == "(":
            return InvalidInput(f"expected an operator, such as *, before {quoted(self.token)}")
        return InvalidInput(f"expected {wanted}, found {quoted(self.token)}")

    def known_variables(self) -> str:
        names = "the only variable is z1" if self.d == 1 else f"the variables are z1 to z{self.d}"
        return f"the values have dimension {self.d}, so {names}"

    def worked_out(self, value: Fraction) -> Fraction:
        self.numbers.count(max(value.numerator.bit_length(), value.denominator.bit_length()) * 3 // 10)
        return within_limit(value)

    def sum(self, depth: int) -> _Part:
        terms: list[_Part] = []
        while not terms or self.token in ("+", "-"):
            self.skip("+")
            terms.append(_negated(self.product(depth)) if self.skip("-") else self.product(depth))
        if len(terms) == 1:
            return terms[0]
        formula = sum_of(term.formula for term in terms)
        if degree := max(term.degree for term in terms):
            return _Part(formula, degree, max(term.digits for term in terms))
        total = Fraction(0)
        for term in terms:
            total = self.worked_out(total + (term.value or 0))
        return _constant(formula, total)

    def product(self, depth: int) -> _Part:
        factors = [self.factor(depth)]
        degree, digits = factors[0].degree, factors[0].digits
        while self.token in ("*", "/"):
            dividing = self.token == "/"
            self.advance()
            factor = self.factor(depth)
            factors.append(self.divided(factors, factor) if dividing else factor)
            degree, digits = degree + factor.degree, digits + factor.digits
            _check_size(degree, digits)
        if len(factors) == 1:
            return factors[0]
        formula = product_of(factor.formula for factor in factors)
        if degree:
            return _Part(formula, degree, digits)
        total = Fraction(1)
        for factor in factors:
            total = self.worked_out(total * (factor.value or 0))
        return _constant(formula, total)

    def divided(self, factors: list[_Part], divisor: _Part) -> _Part:
        """The factor for a division. A literal over a literal takes the place of the last factor."""
        if divisor.value is None:
            raise InvalidInput('only a number can divide; a polynomial divisor goes in "denominator"')
        if not divisor.value:
            raise InvalidInput("division by zero")
        dividend = factors.pop().value if divisor.literal and factors[-1].literal else Fraction(1)
        value = within_limit((dividend or 0) / divisor.value)
        return _constant(number(value), value)

    def factor(self, depth: int, plain_exponent: bool = False) -> _Part:
        _check_nesting(depth - plain_exponent)
        if self.token in ("+", "-"):
            negative = self.token == "-"
            self.advance()
            operand = self.factor(depth + 1)
            return _negated(operand) if negative else operand
        if self.skip("("):
            base = self.sum(depth + 1)._replace(literal=False)
            if not self.skip(")"):
                raise self.unexpected('an operator or ")"')
        else:
            base = self.leaf()
        if self.kind == "raised":
            exponent: Fraction | None = self.numbers.read(self.token.translate(_SMALL_DIGITS))
            self.advance()
        elif self.skip("^", "**"):
            exponent = self.factor(depth + 1, plain_exponent=self.kind == "number").value
        else:
            return base
        if base.literal and base.value and base.value.denominator > 1:
            _check_nesting(depth + 1)  # It is written back in parentheses.
        return self.power(base, exponent)

    def leaf(self) -> _Part:
        if self.kind == "number":
            if _RAISED_POINT.match(self.match.string, self.match.end()):
                raise InvalidInput("a raised dot between digits is ambiguous; write a decimal point, or *")
            value = self.numbers.read(self.token)
            part = _constant(Number(value), value, literal=True)
        elif self.kind == "variable":
            part = self.variables.get(self.token) or self.variables.setdefault(self.token, self.variable())
        else:
            raise self.unexpected('a number, a variable or "("')
        self.advance()
        return part

    def variable(self) -> _Part:
        index = int(self.token.translate(_SMALL_DIGITS).lstrip("0")[:12] or "0")
        if not 1 <= index <= self.d:
            raise InvalidInput(f"there is no variable {quoted(self.token)}: {self.known_variables()}")
        return _Part(Variable(index - 1), 1, 0)

    def power(self, base: _Part, exponent: Fraction | None) -> _Part:
        if exponent is None or exponent < 0 or exponent.denominator > 1:
            found = "a variable" if exponent is None else quoted(number_text(exponent))
            raise InvalidInput(f"an exponent must be a whole number, 0 or more; found {found}")
        if exponent > MAX_EXPONENT:
            limit = f"{MAX_DEGREE} on the degree" if base.degree else f"{MAX_EXPONENT:,}"
            raise InvalidInput(f"the exponent {quoted(number_text(exponent))} is past the limit of {limit}")
        k = int(exponent)
        formula = Power(base.formula, k)
        if base.degree and k:
            _check_size(base.degree * k, base.digits * k)
            return _Part(formula, base.degree * k, base.digits * k)
        if base.digits * k > MAX_DIGITS + 1:
            raise InvalidInput(f"the power is {TOO_MANY_DIGITS}")
        return _constant(formula, self.worked_out((base.value or Fraction(0)) ** k))


def _check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise InvalidInput(f"parentheses, signs and powers nest past the limit of {MAX_NESTING}")


def _check_size(degree: int, digits: float) -> None:
    if degree > MAX_DEGREE:
        raise InvalidInput(f"the degree reaches {degree:,}, past the limit of {MAX_DEGREE}")
    if digits > MAX_COEFFICIENT_DIGITS:
        raise InvalidInput(f"a coefficient would be past the limit of {MAX_COEFFICIENT_DIGITS:,} digits")


def parse_formula(text: str, d: int, numbers: NumberReader | None = None) -> Formula:
    """The tree of a polynomial in z1…zd. `numbers` is the reader of the file that the text is from.

    >>> parse_formula("−Z_1**2 × 3/7", 1)
    <Negation -z1^2*3/7>
    """
    parser = _Parser(plain(text), d, numbers or NumberReader())
    try:
        whole = parser.sum(0)
        if parser.kind != "end":
            raise parser.unexpected("an operator")
    except InvalidInput as error:
        where = "the end" if parser.kind == "end" else f"character {parser.match.start(parser.kind) + 1}"
        raise InvalidInput(f"{error.cause} (at {where})") from None
    return whole.formula
