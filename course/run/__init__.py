"""Running student code, confined, in a process that has never held an answer.

`starting`, `launcher`, `process`, `session` and `probe` are the grader's side.
`forkserver`, `host`, `shell`, `confine` and their imports are the student's side, and never read
the course. `wire` is what passes between them.
"""
