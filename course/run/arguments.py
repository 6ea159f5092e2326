"""Lets the arguments of a call across processes behave as the same objects on both sides.

Each side lists the containers in the arguments, in the same order. The student's side reports the
new content of those that changed, and names any that is part of the result by its position.
"""

import sys
from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np


def is_table(value: Any) -> bool:
    """Says whether the value is a pandas DataFrame or Series."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame | pandas.Series)


def containers_in(value: Any, is_shared: Callable[[Any], bool]) -> list[Any]:
    """Returns the containers that can be changed, at any depth of a value that was copied.

    `is_shared` tells the objects that were not copied, since they live in the student's process.
    """
    found = []
    pending = [value]
    while pending:
        item = pending.pop()
        if type(item) in (int, float, str) or is_shared(item):
            continue
        if isinstance(item, list | deque | dict | set | np.ndarray) or is_table(item):
            found.append(item)
        if isinstance(item, list | deque | tuple | dict):
            pending.extend(item.values() if isinstance(item, dict) else item)
    return found


def content_of(container: Any) -> Any:
    """Returns a new object that holds what the container holds now."""
    if isinstance(container, list | deque):
        return list(container)
    if isinstance(container, dict):
        return dict(container)
    if isinstance(container, set):
        return set(container)
    return np.array(container) if isinstance(container, np.ndarray) else container.copy()


def set_content(container: Any, content: Any) -> None:
    """Undoes `content_of`, in place."""
    if isinstance(container, list | deque):
        container.clear()
        container.extend(content)
    elif isinstance(container, dict | set):
        container.clear()
        container.update(content)
    elif is_table(container):
        type(container).__init__(container, content)
    else:
        if container.shape != content.shape and container.flags.c_contiguous:
            container.resize(content.shape, refcheck=False)
        if container.flags.writeable:
            container[...] = content
