"""Turns the notebooks in `source/` into those that students get, and checks that nothing leaks."""
