"""Holds Python's built-in names as they were before any cell ran."""

import builtins
from typing import Any

# A module that sets `__builtins__` to this goes on working whatever a cell does to `builtins`.
ORIGINAL_BUILTINS: Any = dict(vars(builtins))
