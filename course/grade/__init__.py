"""A whole class through rebuild, run and judge, into `autograded/` and the gradebook."""
