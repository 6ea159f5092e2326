"""Runs student code, confined, in a process of its own.

`starting`, `launcher`, `process`, `session` and `probe` are the grader's side.
`forkserver`, `host`, `shell`, `confine` and their imports are the student's side, and never read
the course. `messages` is what passes between them.
"""
