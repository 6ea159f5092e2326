"""Takes a whole class through rebuild, run and judge, into `autograded/` and the gradebook.

`batch`, `proof` and `workers` belong to the main process. `serving`, `grader`, `trials`, `notes`
and `autograded` belong to a worker process. `replies` is what passes between them.
"""
