"""What layers of a given shape can compute, whatever their weights."""

from pybridge.bounds.accuracy import best_accuracy, fewest_errors
from pybridge.bounds.shape import Shape

__all__ = ["Shape", "best_accuracy", "fewest_errors"]
