"""The one judge: a theorem is accepted only with the expected statement and the standard axioms."""

from pybridge.judge.judgement import STANDARD_AXIOMS, Judgement
from pybridge.judge.prover import prove, prove_all
from pybridge.judge.reference import Reference, judge_against

__all__ = ["STANDARD_AXIOMS", "Judgement", "Reference", "judge_against", "prove", "prove_all"]
