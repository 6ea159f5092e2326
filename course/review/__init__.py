"""The TA's desk: marking by question, straight into nbgrader's gradebook."""
