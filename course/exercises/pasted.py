"""Runs a wrong answer that an author has pasted in as a student's notebook would. Staff only."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any


@dataclass(eq=False)
class Pasted:
    """A wrong function, class or value. `name` is what its own code calls it."""

    answer: Any
    name: str = ""
    notebook: dict[str, Any] = field(default_factory=dict, repr=False)

    @contextmanager
    def in_place(self) -> Iterator[Any]:
        """Gives the wrong answer its name for a while, so that a call of itself reaches itself."""
        before = self.notebook.get(self.name)
        self.notebook[self.name] = self.answer
        try:
            yield self.answer
        finally:
            self.notebook[self.name] = before
