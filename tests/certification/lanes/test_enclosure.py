from fractions import Fraction

import mpmath

from pybridge.goals.goal import Goal
from pybridge.judge import prove_all

ARGUMENTS = [Fraction(text) for text in ("0", "1e-40", "3/7", "19.999", "20", "1000", "250000")]


def within_two(bits, x, offset=0):
    with mpmath.workprec(2000):
        true = int(mpmath.ldexp(mpmath.exp(-mpmath.mpf(x.numerator) / x.denominator), bits)) + offset
    return f"Enclosure.expNeg {bits} {x.numerator} {x.denominator} ∈ {[max(true - k, 0) for k in range(3)]}"


def test_the_kernel_finds_the_exponential_to_two_units_at_any_precision():
    true = " && ".join(f"decide ({within_two(bits, x)})" for bits in (0, 20, 300, 1500) for x in ARGUMENTS)
    statements = [true, within_two(300, Fraction(3, 7), offset=3)]
    imports = ("Proofs.Certificate.Enclosure.Exp",)
    goals = [Goal(imports, "A test.", "", "claim", text, "by decide +kernel") for text in statements]
    assert [each.accepted for each in prove_all(goals)] == [True, False]
