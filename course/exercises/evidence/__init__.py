"""Has one module for each kind of evidence about a wrong answer.

Their functions take an `Examination`, which has run the answer on the self-check's inputs, and give
*findings*, which are what a student is told. `diagnosis` decides which of those to report.
"""
