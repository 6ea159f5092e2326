"""Running student code, confined, in a process that has never held an answer.

`session` and `process` are the grader's side. `nursery`, `host` and `confine` are the student's
side, and import nothing of ours from outside this package. `wire` is what passes between them.
"""
