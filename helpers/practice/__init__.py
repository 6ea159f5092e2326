"""Holds the code of the assignment `ridge-in-practice`."""
