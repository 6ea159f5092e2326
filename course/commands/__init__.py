"""The commands that join several stages. `cli` and `doors` both call them."""
