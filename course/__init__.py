"""The instructor's tooling: one sub-package for each stage of a notebook's way."""
