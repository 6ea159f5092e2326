"""Holds the code of the assignment `towards-networks`. Its exercises are in its notebook."""
