"""Rebuilds a notebook that can be trusted from our released cells and a student's answers.

`submission.py` finds the notebooks in a student's folder, and `notebook.py` rebuilds each one. For
that, `matching.py` pairs the student's cells with ours, `answers.py` finds the answers, and
`ambiguities.py` lists what a person should confirm. No student code is run here.
"""
