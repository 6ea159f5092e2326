"""Declares each exercise's hints, checks and known mistakes."""

STAFF_ONLY = True
