"""What running code gave the last time, so that a change of prose runs nothing again."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from course.model.digests import digest, file_digest
from course.model.files import write_atomically


class Cache:
    """A folder with a file of JSON for each result. It may be deleted at any time."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.used: set[Path] = set()
        tooling = sorted(Path(__file__).parents[1].rglob("*.py"))
        libraries = [found.name for place in sys.path for found in Path(place).glob("*.dist-info")]
        self.machine = digest([sys.version, sorted(libraries), *map(file_digest, tooling)])

    def path_for(self, inputs: list[object]) -> Path:
        """The file of the result for these inputs, with the libraries as they are."""
        return self.folder / f"{digest([self.machine, inputs])}.json"

    def __contains__(self, inputs: list[object]) -> bool:
        return self.path_for(inputs).exists()

    def get(self, inputs: list[object], compute: Callable[[], object]) -> Any:
        """What `compute` returns. It is called only if the inputs, or the libraries, are new."""
        path = self.path_for(inputs)
        self.used.add(path)
        if not path.exists():
            write_atomically(path, json.dumps(compute()))
        return json.loads(path.read_bytes())

    def drop_unused(self) -> None:
        """Deletes the results that this build did not ask for."""
        for path in set(self.folder.glob("*.json")) - self.used:
            path.unlink()
