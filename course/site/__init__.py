"""Builds the public web site and slides from `release/`, and the pages for staff from `source/`."""
