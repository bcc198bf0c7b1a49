from dataclasses import replace

from pybridge.goals.goal import Goal
from pybridge.judge import prove, prove_all
from pybridge.options import RunOptions


def goal(statement="2 + 2 = 4", proof="by decide", **parts):
    fields = {"definitions": "def four := 4", **parts}
    return Goal(("Proofs.Numbers.Sum",), "A test.", name="claim", statement=statement, proof=proof, **fields)


def test_each_goal_of_a_batch_gets_its_own_judgement():
    cases = [
        (goal(), None),
        (goal("2 + 2 = 5"), "Lean rejected"),
        (goal("∀ p : Prop, p ∨ ¬p", "Classical.em"), None),
        (goal(proof="by sorry"), "sorry"),
        (goal("False", "wish", support="axiom wish : False"), "the axiom"),
        (goal(proof="by native_decide"), "native_decide"),
        (goal(support="theorem unused : False := by decide"), "Lean rejected"),
        (goal("four = 4", "rfl"), None),
    ]
    judgements = prove_all([case for case, _ in cases])
    for (_, cause), judgement in zip(cases, judgements, strict=True):
        assert judgement.accepted == (cause is None), judgement.message
        assert (judgement.axioms is None) == (cause is not None)
        assert (cause or "accepted") in judgement.message
    assert judgements[0].axioms == ()
    assert judgements[2].axioms == ("propext", "Classical.choice", "Quot.sound")


def test_a_proof_that_leans_on_a_sorried_helper_or_on_itself_is_rejected():
    helper, itself = prove_all(
        [goal("False", "helper", support="theorem helper : False := by sorry"), goal("False", "claim")]
    )
    assert not helper.accepted and "sorry" in helper.message
    assert not itself.accepted


def test_a_goal_that_derails_lean_does_not_spoil_its_neighbours():
    derailing = [goal(support=text) for text in ("/- never closed", "#exit", "namespace Open")]
    judgements = prove_all([each for bad in derailing for each in (bad, goal())])
    assert [judgement.accepted for judgement in judgements] == [False, True] * 3


def test_a_forged_report_of_the_axioms_is_not_believed():
    forged = '#print "\'Certificate.claim\' does not depend on any axioms"\n#print "end of a goal"\n#exit'
    assert not prove(goal("False", "by sorry", support=forged)).accepted


def test_a_tactic_that_never_returns_is_undecided_and_its_neighbours_are_proved():
    endless = goal("True", "by\n  sleep 10000000\n  trivial")
    before, slow, after = prove_all([goal(), endless, goal()], RunOptions(timeout=6))
    assert before.accepted and after.accepted
    assert slow.undecided and not slow.accepted and "time ran out" in slow.message


def test_pieces_are_checked_apart_and_joined():
    pieces = tuple(f"theorem piece{k} : {k} < four := by decide" for k in range(3))
    whole = goal("0 < four ∧ 1 < four ∧ 2 < four", "⟨piece0, piece1, piece2⟩", pieces=pieces)
    false = replace(whole, pieces=(*pieces, "theorem unused : 4 < four := by decide"))
    sorried = replace(whole, pieces=(*pieces[:2], "theorem piece2 : 2 < four := by sorry"))
    judgements = prove_all([whole, false, sorried], RunOptions(jobs=2))
    assert [judgement.accepted for judgement in judgements] == [True, False, False]
    assert "sorry" in judgements[2].message
