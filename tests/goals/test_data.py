"""Data reach Lean as they are meant."""

from random import Random

from pybridge.goals.data import target_term
from pybridge.goals.goal import Goal
from pybridge.judge import prove_all
from pybridge.layer.target import Target


def goal(definitions, statement):
    return Goal(
        ("Proofs.Certificate.Data.Reader",), "A test.", definitions, "test", statement, "by decide +kernel"
    )


def test_a_long_table_is_read_in_order():
    n, dice = 17, Random(0)
    table = f"{dice.getrandbits(2**n):0{2**n}b}"
    definition = f"def target : Target := {target_term(Target('table', table))}"
    places = [0, 1, 31, 32, 2**n - 1, *dice.sample(range(2**n), 20)]
    classes = f"{places}.map (fun t => (target.eval (Cube.ofIndex {n} t)).toNat)"
    expected = [int(table[place]) for place in places]
    right, wrong = prove_all(goal(definition, f"{classes} = {c}") for c in (expected, expected[::-1]))
    assert (right.accepted, wrong.accepted) == (True, False)


def test_malformed_text_is_an_error():
    texts = [
        'Nat := table% "012"',
        'Vec := data% "[1, 2"',
        'Frac := data% "1/0"',
        'Formula := formula% "1/2^2"',
    ]
    judgements = prove_all(goal(f"def bad : {text}", "True") for text in texts)
    assert ["expected" in judgement.message for judgement in judgements] == [True] * len(texts)
