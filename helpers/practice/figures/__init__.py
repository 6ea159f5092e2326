"""Draws the pictures and explorers of the third notebook."""
