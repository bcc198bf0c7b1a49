from fractions import Fraction

import mpmath

from pybridge.certification.lanes.weights import exp_neg, scaled_weights
from pybridge.goals.data import layer_definition
from pybridge.goals.goal import Goal
from pybridge.judge import prove_all
from pybridge.layer.generate import generate_layer

IMPORTS = ("Proofs.Certificate.Data.Reader", "Proofs.Certificate.Enclosure.Weights")
ARGUMENTS = [Fraction(text) for text in ("0", "1e-40", "3/7", "19.999", "20", "1000", "250000")]
CASES = [(bits, x) for bits in (0, 1, 20, 300, 1500) for x in ARGUMENTS]


def test_the_exponential_is_rounded_down_by_at_most_two():
    with mpmath.workprec(2000):
        for bits, x in CASES:
            true = mpmath.ldexp(mpmath.exp(-mpmath.mpf(x.numerator) / x.denominator), bits)
            assert exp_neg(bits, x) <= true <= exp_neg(bits, x) + 2


def test_python_rounds_as_the_kernel_does():
    def goal(terms, values, definitions=""):
        statement = f"[{', '.join(terms)}] = {values}"
        return Goal(IMPORTS, "A test.", definitions, "claim", statement, "by decide +kernel")

    terms = [f"Enclosure.expNeg {bits} {x.numerator} {x.denominator}" for bits, x in CASES]
    goals = [goal(terms, [exp_neg(bits, x) for bits, x in CASES])]
    for exact in (False, True):
        layer = generate_layer(seed=1, n=3, heads=1, dim=1, degree=1, exact=exact)
        weight = "Enclosure.scaledWeight (layer.heads.headD (.weighted [] [])) 3 40 true"
        terms = [f"{weight} {i} {bit}" for i in range(3) for bit in ("false", "true")]
        values = [w for pair in scaled_weights(layer.heads[0], 1, 40) for w in pair]
        goals.append(goal(terms, values, layer_definition(layer)))
    assert [each.message for each in prove_all(goals) if not each.accepted] == []
