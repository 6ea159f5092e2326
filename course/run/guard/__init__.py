"""Is the student's side of a second opinion: a run in which the tests are kept from tampering.

`names` keeps the course's names from the student's, `libraries` puts back what was replaced,
`stack` refuses a look into the running test, and `equality` finds objects that equal everything.
`guard` joins them.
"""
