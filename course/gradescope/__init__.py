"""Makes an autograder for Gradescope. `build.py` writes the zip, and `run.py` grades there."""
