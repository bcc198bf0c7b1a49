"""What layers of a given shape can compute, whatever their weights."""

from pybridge.bounds.accuracy import best_accuracy, fewest_errors
from pybridge.bounds.job import Bound, bound, bound_network
from pybridge.bounds.shape import Shape

__all__ = ["Bound", "Shape", "best_accuracy", "bound", "bound_network", "fewest_errors"]
