"""Opens what older versions of `course`, and nbgrader's own grader, have stored.

A migration only adds, and each of its steps is a rename or a transaction. So one that is killed
loses nothing, and the next command takes it up again.
"""
