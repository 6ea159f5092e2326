"""Each exercise's hints, examples, hidden checks and known mistakes, declared once."""

STAFF_ONLY = True
