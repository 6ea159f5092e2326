"""Runs a rebuilt notebook's tests, and decides what each is worth.

Start at `notebook`. A test runs in one of three ways, and `plan` says which:

- `in_student`: an ordinary test runs in the student's process, and a pass gets a `second_opinion`.
- `in_grader`: a test that needs the course's own modules reaches the student's objects through
  `stand_in`.
- `declared`: the student's process gets an exercise's inputs, and the grader compares the results.
  `chains` tries an answer again if it builds on a wrong one.

Each way gives an `outcome.Outcome`, and `scoring` turns that into points.

An *ordinary test* is nbgrader's usual cell of assertions. A *declared exercise* states inputs and a
right answer, as docs/exercises.md describes. Its *self-check* is what students run in their
notebooks, on *public* inputs, while points come from *hidden* ones. The *model answers* are the
instructor's own. A *doubt* is a reason why a person has to confirm a score.
"""
