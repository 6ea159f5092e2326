"""Draws the pictures and explorers of the first two notebooks."""
