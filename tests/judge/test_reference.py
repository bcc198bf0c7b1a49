import pytest

from pybridge.errors import InvalidInput
from pybridge.judge import Reference, judge_against

TEMPLATE = """import Proofs.Cube.PaturiSaks

def flip' : Bool → Bool := FLIP

def double (k : Nat) : Nat := k + k

def weight (b : Bool) : Nat := match b with | true => double 1 | false => 0

theorem exercise (b : Bool) : weight b + weight (flip' b) = 2 := PROOF
"""


def text(flip="not", proof="by cases b <;> rfl"):
    return TEMPLATE.replace("FLIP", flip).replace("PROOF", proof)


def judge(submission, **fields):
    reference = Reference(text("sorry", "sorry"), theorems=("exercise",), blanks=("flip'",), **fields)
    return judge_against(submission, reference)


def test_a_solution_passes_even_if_it_shares_a_match_with_a_given_definition():
    flip = "fun b => match b with | true => false | false => true"
    judgement = judge(f"-- no sorry here\n{text(flip)}", forbidden=("Proofs.Cube.PaturiSaks",))
    assert judgement.accepted, judgement.message
    assert judgement.axioms == ()


def test_errors_are_at_the_files_own_lines():
    judgement = judge(text(proof="by\n  exact 7"))
    assert not judgement.accepted and "line 10" in judgement.message
    assert [(m.line, m.severity) for m in judgement.messages] == [(10, "error")]


def test_a_blank_does_not_pass():
    assert "exercise rests on sorry" in judge(text(proof="sorry")).message


def test_a_weaker_statement_does_not_pass():
    judgement = judge(text().replace("= 2 :=", "≤ 2 :=").replace("rfl", "decide"))
    assert not judgement.accepted and "statement of exercise" in judgement.message


def test_a_changed_definition_under_the_statement_does_not_pass():
    judgement = judge(text().replace("k + k", "2"))
    assert not judgement.accepted and judgement.message.startswith("double")


@pytest.mark.parametrize(
    "forbidden", ["Proofs.le_degree_add_degree_of_signRepresents_parity", "Proofs.Cube.Basic"]
)
def test_citing_a_forbidden_result_through_a_helper_does_not_pass(forbidden):
    helper = (
        "theorem aid : True := (fun _ => trivial) @Proofs.le_degree_add_degree_of_signRepresents_parity\n"
    )
    submission = text(proof="(fun _ => by cases b <;> rfl) aid").replace("def flip'", f"{helper}def flip'")
    judgement = judge(submission, forbidden=(forbidden,))
    assert not judgement.accepted and "may not be used" in judgement.message


def test_a_faulty_reference_is_not_the_files_fault():
    with pytest.raises(InvalidInput, match="does not declare tripel"):
        judge(text(), definitions=("tripel",))
