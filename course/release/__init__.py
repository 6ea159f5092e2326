"""From a source notebook to the one that students get."""
