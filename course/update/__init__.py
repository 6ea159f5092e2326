"""Brings a course folder up to the installed lesson, and carries a course over to the next term.

An update is a three-way merge. Its *base* is the lesson as the folder last got it, *mine* is the
instructor's folder as it is now, and *new* is the installed lesson. `plan.py` works out the result,
and `journal.py` writes it.
"""
