"""Declaring an exercise, checking an answer to it, and naming the mistake in a wrong one.

The set-up cell carries `selfcheck`, and what it imports, to students.
"""

from course.exercises.declaration import Check, Mistake, Solver
from course.exercises.edits import edit, edit_argument, edit_call, edit_result
from course.exercises.exercise import Exercise
from course.exercises.grading import self_checks
from course.exercises.preview import check

__all__ = [
    "Check",
    "Exercise",
    "Mistake",
    "Solver",
    "check",
    "edit",
    "edit_argument",
    "edit_call",
    "edit_result",
    "self_checks",
]
