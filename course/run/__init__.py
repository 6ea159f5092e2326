"""Runs student code, confined, in a process of its own.

`starting`, `launcher`, `process`, `session` and `probe` are the grader's side.
`forkserver`, `host`, `shell`, `confine` and their imports are the student's side, and never read
the course. `messages` is what passes between them.

Code is *confined* if the system keeps it from other files, processes and the network. A *fork
server* is a process that loads the libraries once, and then forks a copy for each student. A *side
file* is a data file or module that lies beside the instructor's notebook.
"""
