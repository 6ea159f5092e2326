"""Defines what every stage shares: the course folder, an assignment, and the rules for grades.

Nothing here opens the gradebook. `course.store` reads the facts, and `status.student_status` works
out a student's state and grade from them.
"""
