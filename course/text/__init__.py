"""Handles text for all other packages: Markdown, LaTeX, Python source and terminal output."""
