"""One module for each kind of evidence about a wrong answer. `diagnosis` puts them in order.

`repair` searches for an edit, with `candidates`, `pruning`, `tracing` and the modules of edits.
"""
