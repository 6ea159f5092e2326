"""Writes an HTML report for each student, and one on the whole class for staff."""
