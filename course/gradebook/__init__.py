"""nbgrader's `gradebook.db`, reached through plain SQL.

nbgrader's own API commits after every row and takes a second to import. Here a whole submission
is one transaction, so a kill leaves either the old scores or the new ones.
"""
