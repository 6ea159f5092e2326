"""From what a student handed in to a notebook that can be trusted: ours, with their answers."""
