"""The one judge: a theorem is accepted only with the expected statement and the standard axioms."""

from pybridge.judge.judgement import STANDARD_AXIOMS, Judgement
from pybridge.judge.prover import prove, prove_all

__all__ = ["STANDARD_AXIOMS", "Judgement", "prove", "prove_all"]
