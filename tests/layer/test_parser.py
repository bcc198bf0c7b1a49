import copy
import pickle
from fractions import Fraction

import pytest
import sympy
from hypothesis import given

from pybridge.errors import InvalidInput
from pybridge.layer.formula import (
    Negation,
    Number,
    Power,
    Product,
    Variable,
    evaluate,
    formula_text,
    written_degree,
)
from pybridge.layer.parser import parse_formula
from pybridge.limits import MAX_DEGREE, MAX_NESTING
from tests.layer.samples import SEEDED, formulas

Z1, Z2 = Variable(0), Variable(1)


def at(formula, *point):
    return evaluate(formula, lambda k: Fraction(point[k]), Fraction)


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("-z1*z2", Negation(Product((Z1, Z2)))),
        ("-z1^2", Negation(Power(Z1, 2))),
        ("3/7", Number(Fraction(3, 7))),
        ("3/7^2", Product((Number(Fraction(3)), Number(Fraction(1, 49))))),
        ("z1/(1 - 3)", Product((Z1, Negation(Number(Fraction(1, 2)))))),
    ],
)
def test_trees(text, tree):
    assert parse_formula(text, 2) == tree


@pytest.mark.parametrize(
    "text",
    [
        *("-z1^2", "(-2)^3", "1/2", "-2^2", "2^3^2", "z1/2/3", "1/2*z1", "2^3/7", "z1^1/2", "0^0", "z1^0"),
        *("z1 - z2 - 1", "z1 - -z2*3", "z1*-z2^2", "+z1 + +2", "--z1", "z1/-2/3", "1.5e-3*z1**(1 + 1)"),
    ],
)
def test_text_means_what_it_means_in_sympy(text):
    expected = sympy.sympify(text, rational=True).subs({"z1": 5, "z2": -7})
    formula = parse_formula(text, 2)
    assert at(formula, 5, -7) == expected
    assert parse_formula(formula_text(formula), 2) == formula


@SEEDED
@given(formulas(2))
def test_a_printed_formula_parses_back_and_sympy_agrees(formula):
    text = formula_text(formula)
    assert parse_formula(text, 2) == formula
    assert at(formula, 2, -3) == sympy.sympify(text, {"z1": 2, "z2": -3}, rational=True)


REFUSED = {
    "": "at the end",
    "z1 +": "at the end",
    "(z1": '")"',
    "z1)": "character 3",
    "2z1": "such as *",
    "z1 z2": "such as *",
    "1 000": "such as *",
    "0,5*z1": "comma",
    "0·5*z1": "ambiguous",
    "z0": "z1 to z2",
    "z3": "z1 to z2",
    "exp(z1)": 'unknown name "exp"',
    "__import__('os')": "unknown name",
    "1/z1": "denominator",
    "z1/(2 - 2)": "division by zero",
    "z1^-1": "whole number",
    "z1^0.5": "whole number",
    "2^z1": "whole number",
    f"z1^{MAX_DEGREE}*z2": "limit",
    "z1*" * 50_000 + "z1": f"reaches {MAX_DEGREE + 1},",
    "(z1+z2)^1000000": "limit",
    "((z1^8)^8)^8": "limit",
    "9^9^9^9": "limit",
    "(9^9999)^9999": "limit",
    "(z1^0 + 1)^39999": "limit",
    "1^1e9999": "limit",
    "1e999999999": "limit",
    "1e9999*" * 1000 + "z1": "limit",
    "(" * 50_000 + "z1" + ")" * 50_000: "limit",
    "-" * 50_000 + "z1": "limit",
    "1^" * 50_000 + "1": "limit",
}


@pytest.mark.parametrize("text", REFUSED, ids=lambda text: text[:20])
def test_refusals(text):
    with pytest.raises(InvalidInput) as caught:
        parse_formula(text, 2)
    assert REFUSED[text] in str(caught.value)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2 - 1*(" * MAX_NESTING + "1*z1^1" + ")^1" * MAX_NESTING, 5 if MAX_NESTING % 2 == 0 else -3),
        (" + ".join(["z1"] * 10_000), 50_000),
        ("1*" * 10_000 + "z1", 5),
    ],
    ids=["deep", "long sum", "long product"],
)
def test_the_largest_formulas_can_be_used(text, value):
    formula = parse_formula(text, 1)
    assert (at(formula, 5), written_degree(formula)) == (value, 1)
    for twin in (pickle.loads(pickle.dumps(formula)), copy.deepcopy(formula)):
        assert twin == formula
        assert hash(twin) == hash(formula)
    assert formula_text(formula) == text
    assert text in repr(formula)
    assert formula != parse_formula(text.replace("z1", "z2", 1), 2)
