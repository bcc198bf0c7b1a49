"""Answers through the whole judge."""

from pybridge.course import find_exercise


def edited(name, old, new):
    exercise = find_exercise(name)
    assert old in exercise.solution
    return exercise, exercise.solution.replace(old, new)


def test_a_changed_statement_fails():
    exercise, text = edited("compute", "double (double 10) = 40", "40 = 40")
    assert "statement of Course.double_twice" in exercise.judge(text).message


def test_a_changed_definition_fails():
    exercise, text = edited("compute", ":= n + n", ":= 2 * n")
    assert "Course.double is missing, or is not as it was given" in exercise.judge(text).message


def test_a_theorem_that_rests_on_the_librarys_proof_fails():
    exercise = find_exercise("negative")
    start = exercise.solution.index("obtain ⟨y")
    proof = "have later := le_degree_of_signRepresents_parity (degreeLE_bits f) h\n  "
    text = exercise.solution[:start] + proof + exercise.solution[start:]
    assert "Proofs.alternatingSum_neg, which may not be used" in exercise.judge(text).message


def test_a_proof_from_a_later_module_fails():
    exercise = find_exercise("theorem1")
    proof = "exact Attention.le_four_mul_of_parity positive tame low defined computes"
    start, end = exercise.solution.index("obtain ⟨R"), exercise.solution.index("\n\ntheorem two_heads")
    text = f"import Proofs.Attention.Theorem1\n{exercise.solution[:start]}{proof}{exercise.solution[end:]}"
    assert "le_four_mul_of_parity, which may not be used" in exercise.judge(text).message


def test_an_import_is_noticed_wherever_it_stands():
    exercise = find_exercise("theorem1")
    later = "Proofs.Attention.Theorem1"
    assert later not in exercise.reference(exercise.solution).forbidden
    for header in (f"import Init import {later}", f"import\n{later}", f"/- -/ import {later}"):
        forbidden = exercise.reference(f"{header}\n{exercise.solution}").forbidden
        assert later in forbidden
        assert "Proofs.Cube.Basic" not in forbidden


def test_an_answer_that_would_serve_every_student_fails():
    exercise, text = edited(
        "alternating-sum", "lowSum : Rat :=\n  0", "lowSum : Rat :=\n  alternatingSum low"
    )
    assert exercise.judge(text).message.startswith("write lowSum out in numbers")
