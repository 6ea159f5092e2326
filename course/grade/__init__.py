"""Takes a whole class through rebuild, run and judge, into `autograded/` and the gradebook.

`batch`, `proof` and `workers` belong to the main process. `serving`, `grader`, `trials`, `notes`
and `autograded` belong to a worker process. `replies` is what passes between them.

The *model answers* are the instructor's own. A *handout* is a source notebook with the text that
students get of each cell. A *step* is one cell of a rebuilt notebook. A *fork server* is the
process that starts the students' processes, as `course.run` describes.
"""
