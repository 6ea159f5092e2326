"""Keeps a student's code from tampering with the tests, in the run of `judge.second_opinion`.

All of this runs in the student's process. A *sign* is a piece of tampering that was seen, and "the
course's" cells are the given ones and the tests.

`names` keeps the course's names from the student's, `libraries` puts back what was replaced,
`stack` refuses a look into the running test, and `equality` finds objects that equal everything.
`guard` joins them.
"""
