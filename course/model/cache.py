"""Keeps the results of running a course's code, so that a change of prose runs nothing again.

The release and the site use it. A result is reused only while its inputs are the same, and so are
all the files and libraries that the code read.
"""

from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from course.model.digests import digest
from course.model.files import write_atomically
from course.model.reads import Reads, Surroundings
from course.model.recorder import Observed


class CacheEntry(BaseModel):
    """Holds a result, and what was read while it was made."""

    reads: Reads
    result: Any


class Cache:
    """Keeps each result as a JSON file in a folder, which may be deleted at any time."""

    def __init__(self, folder: Path, course_root: Path) -> None:
        self.folder = folder
        self.surroundings = Surroundings(course_root)
        self.used_paths: set[Path] = set()

    def _path_for(self, inputs: list[object]) -> Path:
        """Returns the file for the result of these inputs, and notes that it is in use."""
        path = self.folder / f"{digest(inputs)}.json"
        self.used_paths.add(path)
        return path

    def find(self, inputs: list[object]) -> Any:
        """Returns the result for these inputs. It is None unless all that was read is unchanged."""
        with suppress(OSError, ValidationError):
            entry = CacheEntry.model_validate_json(self._path_for(inputs).read_bytes())
            if not self.surroundings.changes(entry.reads):
                return entry.result
        return None

    def keep(self, inputs: list[object], result: Any, observed: Observed) -> None:
        """Stores a result, which must be plain data, with what was read while it was made."""
        entry = CacheEntry(reads=self.surroundings.reads_of(observed), result=result)
        write_atomically(self._path_for(inputs), entry.model_dump_json())

    def clear(self) -> None:
        """Deletes every result, so that each is made again."""
        for path in self.folder.glob("*.json"):
            path.unlink(missing_ok=True)

    def drop_unused(self) -> None:
        """Deletes the results that have been neither looked up nor stored through this object."""
        for path in set(self.folder.glob("*.json")) - self.used_paths:
            path.unlink(missing_ok=True)
