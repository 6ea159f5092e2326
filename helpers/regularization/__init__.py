"""Holds the code of the assignment `regularization`."""
