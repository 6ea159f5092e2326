"""The facts on record, the views that nbgrader and people see, and all of the SQL.

Start at `record.py`, which joins the rest. docs/architecture.md says what is stored where.
"""
