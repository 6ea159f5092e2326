"""From an LMS download to `submitted/`."""
