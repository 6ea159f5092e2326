"""Draws the pictures of "Towards networks". Students get these modules, which hold no answer."""
