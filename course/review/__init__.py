"""Serves the pages on which teaching assistants (TAs) mark, and repairs nbgrader's formgrader."""
