"""The operations that a layer can express on numbers that depend on many bits."""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

from pybridge.importer.forms import Algebra, Form, Obstacle
from pybridge.limits import MAX_DEGREE

Forms = Mapping[str, Form]

NOT_ONE_POSITION = "takes scores that are not functions of the last bit and one other"


_NEGLIGIBLE_GUARD = 1e-9
"""A softmax's denominator may have this much added against division by zero. The comparison judges it."""


def _constant(algebra: Algebra, form: Form) -> float:
    value = algebra.value(form)
    if value is None:
        raise Obstacle("has a parameter that depends on the input")
    return value


def _divide(algebra: Algebra, above: Form, below: Form) -> Form:
    shifts = {term.shift for term in algebra.terms(below) or ()}
    guard = algebra.value(below.where(below.keys < algebra.n))
    if len(shifts) == 2 and guard:
        if abs(guard) > _NEGLIGIBLE_GUARD:
            raise Obstacle(f"adds {guard:g} to the denominator of a softmax whose scores have been shifted")
        return _divide(algebra, above, below.where(below.keys >= algebra.n))
    if len(shifts) > 1:
        raise Obstacle(NOT_ONE_POSITION)
    return algebra.multiply(above, algebra.reciprocal(below))


def _power(algebra: Algebra, base: Form, exponent: float) -> Form:
    if not (exponent.is_integer() and abs(exponent) <= MAX_DEGREE):
        raise Obstacle(f"raises a number that depends on several positions to the power {exponent:g}")
    result = reduce(algebra.multiply, [base] * int(abs(exponent)), algebra.constant(1))
    return algebra.reciprocal(result) if exponent < 0 else result


def _leaky(algebra: Algebra, form: Form, slope: float) -> Form:
    return algebra.combine([algebra.relu(form), form], [1 - slope, slope])


def _clamp(algebra: Algebra, form: Form, low: Form | None, high: Form | None) -> Form:
    if low is None or high is None:
        form = form if low is None else algebra.maximum(form, low)
        return form if high is None else algebra.minimum(form, high)
    floor, ceiling = algebra.value(low), algebra.value(high)
    if floor is None or ceiling is None or not 0 <= ceiling - floor < float("inf"):
        return algebra.minimum(algebra.maximum(form, low), high)
    return algebra.difference(algebra.maximum(form, low), algebra.relu(algebra.difference(form, high)))


def _choose(algebra: Algebra, test: Form, yes: Form, no: Form) -> Form:
    return algebra.total([no, algebra.multiply(test, algebra.difference(yes, no))])


def _exceeds(algebra: Algebra, left: Form, right: Form) -> Form:
    return algebra.operation("positive", algebra.difference(left, right))


def _at_most(algebra: Algebra, left: Form, right: Form) -> Form:
    return algebra.difference(algebra.constant(1), _exceeds(algebra, left, right))


def _hard_sigmoid(algebra: Algebra, form: Form) -> Form:
    line = algebra.combine([form, algebra.constant(1)], [1 / 6, 1 / 2])
    return _clamp(algebra, line, algebra.constant(0), algebra.constant(1))


def _shrink(algebra: Algebra, form: Form, width: Form) -> Form:
    return algebra.difference(form, _clamp(algebra, form, algebra.scale(width, -1), width))


POINTWISE: dict[str, Callable[[Algebra, Forms], Form]] = {
    "add": lambda a, x: a.combine([x["self"], x["other"]], [1, _constant(a, x["alpha"])]),
    "sub": lambda a, x: a.combine([x["self"], x["other"]], [1, -_constant(a, x["alpha"])]),
    "rsub": lambda a, x: a.combine([x["other"], x["self"]], [1, -_constant(a, x["alpha"])]),
    "neg": lambda a, x: a.scale(x["self"], -1),
    "nan_to_num": lambda a, x: x["self"],
    "mul": lambda a, x: a.multiply(x["self"], x["other"]),
    "div": lambda a, x: _divide(a, x["self"], x["other"]),
    "reciprocal": lambda a, x: _divide(a, a.constant(1), x["self"]),
    "pow": lambda a, x: _power(a, x["self"], _constant(a, x["exponent"])),
    "exp": lambda a, x: a.exp(x["self"]),
    "log": lambda a, x: a.operation("log", x["self"]),
    "relu": lambda a, x: a.relu(x["self"]),
    "abs": lambda a, x: _leaky(a, x["self"], -1),
    "leaky_relu": lambda a, x: _leaky(a, x["self"], _constant(a, x["negative_slope"])),
    "prelu_kernel": lambda a, x: _leaky(a, x["self"], _constant(a, x["weight"])),
    "maximum": lambda a, x: a.maximum(x["self"], x["other"]),
    "minimum": lambda a, x: a.minimum(x["self"], x["other"]),
    "clamp": lambda a, x: _clamp(a, x["self"], x.get("min"), x.get("max")),
    "clamp_min": lambda a, x: a.maximum(x["self"], x["min"]),
    "clamp_max": lambda a, x: a.minimum(x["self"], x["max"]),
    "hardtanh": lambda a, x: _clamp(a, x["self"], x["min_val"], x["max_val"]),
    "hardsigmoid": lambda a, x: _hard_sigmoid(a, x["self"]),
    "softshrink": lambda a, x: _shrink(a, x["self"], x["lambd"]),
    "threshold": lambda a, x: _choose(a, _exceeds(a, x["self"], x["threshold"]), x["self"], x["value"]),
    "where": lambda a, x: _choose(a, x["condition"], x["self"], x["other"]),
    "masked_fill": lambda a, x: _choose(a, x["mask"], x["value"], x["self"]),
    "gt": lambda a, x: _exceeds(a, x["self"], x["other"]),
    "lt": lambda a, x: _exceeds(a, x["other"], x["self"]),
    "le": lambda a, x: _at_most(a, x["self"], x["other"]),
    "ge": lambda a, x: _at_most(a, x["other"], x["self"]),
}


def _mean(algebra: Algebra, row: list[Form]) -> Form:
    return algebra.scale(algebra.total(row), 1 / len(row))


def _variance(algebra: Algebra, row: list[Form], options: Mapping[str, Any]) -> Form:
    mean = _mean(algebra, row)
    squares = [_power(algebra, algebra.difference(form, mean), 2.0) for form in row]
    return algebra.scale(algebra.total(squares), 1 / (len(row) - options.get("correction", 1)))


def _largest(algebra: Algebra, row: list[Form]) -> Form:
    """Gates in the read-out. Over positions, it can only be the shift that keeps a softmax in range."""
    if any(algebra.position(form) is not None for form in row) and len(row) > 1:
        return algebra.operation("maximum", *row)
    if len(row) == 1:
        return row[0]
    return algebra.maximum(_largest(algebra, row[::2]), _largest(algebra, row[1::2]))


def _smallest(algebra: Algebra, row: list[Form]) -> Form:
    return algebra.scale(_largest(algebra, [algebra.scale(form, -1) for form in row]), -1)


def log_sum_exp(algebra: Algebra, row: list[Form]) -> Form:
    return algebra.operation("log", algebra.total([algebra.exp(form) for form in row]))


REDUCTIONS: dict[str, Callable[[Algebra, list[Form], Mapping[str, Any]], Form]] = {
    "sum": lambda a, row, _: a.total(row),
    "mean": lambda a, row, _: _mean(a, row),
    "prod": lambda a, row, _: reduce(a.multiply, row),
    "var": _variance,
    "amax": lambda a, row, _: _largest(a, row),
    "max": lambda a, row, _: _largest(a, row),
    "amin": lambda a, row, _: _smallest(a, row),
    "min": lambda a, row, _: _smallest(a, row),
    "logsumexp": lambda a, row, _: log_sum_exp(a, row),
}


def softmax(algebra: Algebra, row: list[Form]) -> list[Form]:
    terms = [algebra.exp(form) for form in row]
    total = algebra.total(terms)
    if len({term.shift for term in algebra.terms(total) or ()}) > 1:
        raise Obstacle(NOT_ONE_POSITION)
    inverse = algebra.reciprocal(total)
    return [algebra.multiply(term, inverse) for term in terms]
