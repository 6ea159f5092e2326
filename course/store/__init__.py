"""Stores all that is known about students' work. All of the project's SQL is in this package.

A *fact* is something that cannot be worked out again: an attempt that was handed in, a run of the
grader, or a decision by staff. A *view* is a copy that is kept for nbgrader and for people, and can
be written again from the facts. When someone changes a view, the change is *imported* as a fact.

Start at `record.py`, which joins the rest. docs/architecture.md says what is stored where.
"""
