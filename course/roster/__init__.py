"""Keeps track of who is in the class and in which group, by storing what `course.lms` has read.

The names below are those that the commands use.
"""

from course.roster.students import dropped_students, find_students, remember_match, set_dropped

__all__ = ["dropped_students", "find_students", "remember_match", "set_dropped"]
