"""Tunes the kernel, which is the Python process behind a reader's notebook."""

import gc

from IPython.core.getipython import get_ipython
from threadpoolctl import threadpool_limits


def in_notebook() -> bool:
    """Says whether this is a Jupyter or Colab kernel, and not the grader or a script."""
    return hasattr(get_ipython(), "kernel")


def keep_notebook_quick() -> None:
    """Keeps the kernel's libraries from slowing it down. Call it after the imports.

    Outside a notebook it does nothing.
    """
    if in_notebook():
        # On small data more threads gain nothing, and on a shared server they slow everyone down.
        threadpool_limits(1)
        # Otherwise the garbage collector would now and then stall a slider to search the libraries.
        gc.freeze()
