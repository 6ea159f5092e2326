"""What the notebooks import. A module that sets `STAFF_ONLY` never reaches a student."""
