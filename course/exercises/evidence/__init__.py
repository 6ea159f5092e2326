"""One module for each kind of evidence about a wrong answer. `diagnosis` puts them in order."""
