"""Declaring an exercise, checking an answer to it, and naming the mistake in a wrong one.

The set-up cell carries `selfcheck`, and what it imports, to students.
"""

from course.exercises.declaration import Check, Mistake, Solver
from course.exercises.edits import edit, edit_argument, edit_call, edit_result
from course.exercises.grading import Exercise, self_checks

__all__ = [
    "Check",
    "Exercise",
    "Mistake",
    "Solver",
    "edit",
    "edit_argument",
    "edit_call",
    "edit_result",
    "self_checks",
]
