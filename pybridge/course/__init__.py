"""The course: exercises made from their solutions, a student's folder, and grading.

>>> first = exercises()[0]
>>> first.number, first.name, first.theorems
('1.1', 'compute', ('Course.double_twice',))

`first.blank` is the text that a student gets, and `first.judge(text)` says whether a text solves it.
"""

from pybridge.course.catalogue import LESSONS, exercises, find_exercise, select_exercises
from pybridge.course.exercise import Exercise
from pybridge.course.instances import Variant

__all__ = ["LESSONS", "Exercise", "Variant", "exercises", "find_exercise", "select_exercises"]
