"""Writes grades and feedback into files that go back to the learning management system (LMS).

`batch.py` is the way in for `course export`, and `plugin.py` for `nbgrader export`.
"""
