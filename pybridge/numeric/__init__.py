"""A layer evaluated directly, and its identities checked against that."""

from pybridge.numeric.comparison import Mismatch, NumericCheck, Pole, check_numerically
from pybridge.numeric.direct import evaluate_layer

__all__ = ["Mismatch", "NumericCheck", "Pole", "check_numerically", "evaluate_layer"]
