"""Shows pictures, and controls that redraw them. A set-up cell carries this package to students."""
