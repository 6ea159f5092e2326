"""The instructor's tooling: one sub-package for each stage of a notebook's way."""

__version__ = "0.3.0"
