"""Takes over a course that nbgrader has run so far. This is the work of `course adopt`."""
