"""Declares an exercise, checks an answer to it, and names the mistake in a wrong one.

These terms are used throughout the package.

- The *reference* is the author's right answer. A *case* is one tuple of arguments to call it with.
- A *reading* is a result in a standard form, in which all valid results look the same. A result has
  one reading for each of its named *parts*. See `reading`.
- A *reader* is a function of the author's that converts a result before it is compared.
- A *spec* holds an exercise's cases and the right readings, but no code of the reference. The
  self-check has a public spec, and the grader a hidden one with other cases. See `spec`.
- A *trial* is one call of a student's answer. An *examination* is its trials on a public spec.
- A *variant* is one edit, function or value that makes a mistake which the author has declared.
- A *finding* is what a student is told about a wrong answer. See `finding` and `diagnosis`.

A released notebook carries `selfcheck` and all that it imports, so those modules may use only the
libraries that Colab has. The modules that say "Staff only" never reach a student.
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
