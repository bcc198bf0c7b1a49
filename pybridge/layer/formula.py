"""Polynomial text as a tree, kept as it was written: nothing is multiplied out."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from operator import add, mul
from typing import Any, TypeAlias, TypeVar

from pybridge.layer.numbers import number_text

T = TypeVar("T")


@dataclass(frozen=True)
class Number:
    """A number that is not negative; `number` makes any."""

    value: Fraction


@dataclass(frozen=True)
class Variable:
    """`Variable(0)` is z1."""

    index: int


@dataclass(frozen=True)
class Sum:
    """Two or more terms. A difference has a `Negation` as a term."""

    terms: tuple[Formula, ...]


@dataclass(frozen=True)
class Product:
    """Two or more factors. A division by c has 1/c as a factor."""

    factors: tuple[Formula, ...]


@dataclass(frozen=True)
class Negation:
    operand: Formula


@dataclass(frozen=True)
class Power:
    base: Formula
    exponent: int


Formula: TypeAlias = Number | Variable | Sum | Product | Negation | Power

ZERO = Number(Fraction(0))
ONE = Number(Fraction(1))


def number(value: Fraction | int) -> Formula:
    """The formula for a number of either sign."""
    return Negation(Number(Fraction(-value))) if value < 0 else Number(Fraction(value))


def sum_of(terms: Iterable[Formula]) -> Formula:
    """The sum of any number of terms."""
    items = tuple(terms)
    return Sum(items) if len(items) > 1 else items[0] if items else ZERO


def product_of(factors: Iterable[Formula]) -> Formula:
    """The product of any number of factors."""
    items = tuple(factors)
    return Product(items) if len(items) > 1 else items[0] if items else ONE


def from_terms(terms: Iterable[tuple[Fraction, Iterable[int]]]) -> Formula:
    """The sum of terms, each a coefficient and the exponents of z1, z2, ….

    >>> formula_text(from_terms([(Fraction(1), (1, 2)), (Fraction(-1, 3), (0, 0))]))
    'z1*z2^2 - 1/3'
    """

    def term(coefficient: Fraction, exponents: Iterable[int]) -> Formula:
        powers = [Variable(k) if e == 1 else Power(Variable(k), e) for k, e in enumerate(exponents) if e]
        body = product_of(powers if abs(coefficient) == 1 else [Number(abs(coefficient)), *powers])
        return Negation(body) if coefficient < 0 else body

    return sum_of(term(coefficient, exponents) for coefficient, exponents in terms if coefficient)


def written_degree(formula: Formula) -> int:
    """The total degree if nothing cancels: an upper bound on the true degree."""
    match formula:
        case Number():
            return 0
        case Variable():
            return 1
        case Sum(terms):
            return max(map(written_degree, terms))
        case Product(factors):
            return sum(map(written_degree, factors))
        case Negation(operand):
            return written_degree(operand)
        case Power(base, exponent):
            return written_degree(base) * exponent


def evaluate(formula: Formula, variable: Callable[[int], T], constant: Callable[[Fraction], T]) -> T:
    """The value in any ring whose elements have Python's arithmetic operators."""

    def value(node: Formula) -> Any:
        match node:
            case Number(c):
                return constant(c)
            case Variable(index):
                return variable(index)
            case Sum(terms):
                return reduce(add, map(value, terms))
            case Product(factors):
                return reduce(mul, map(value, factors))
            case Negation(operand):
                return -value(operand)
            case Power(base, exponent):
                return value(base) ** exponent if exponent else constant(Fraction(1))

    result: T = value(formula)
    return result


def formula_text(
    formula: Formula,
    name: Callable[[int], str] = lambda index: f"z{index + 1}",
    numeral: Callable[[Fraction], str] = number_text,
) -> str:
    """Text that parses back to the same tree.

    >>> formula_text(Sum((Power(number(-2), 3), Negation(Power(Variable(0), 2)))))
    '(-2)^3 - z1^2'
    """

    def text(node: Formula, *bracketed: type) -> str:
        if isinstance(node, bracketed):
            return f"({text(node)})"
        match node:
            case Number(c):
                return numeral(c)
            case Variable(index):
                return name(index)
            case Sum(terms):
                return text(terms[0], Sum) + "".join(
                    f" - {text(t.operand, Sum, Negation)}"
                    if isinstance(t, Negation)
                    else f" + {text(t, Sum)}"
                    for t in terms[1:]
                )
            case Product(factors):
                return "*".join(text(f, Sum, Product, Negation) for f in factors)
            case Negation(operand):
                return f"-{text(operand, Sum, Negation)}"
            case Power(base, exponent):
                inner = text(base)
                bare = isinstance(base, Variable) or inner.isdigit()
                return f"{inner}^{exponent}" if bare else f"({inner})^{exponent}"

    return text(formula)
