"""How long each explorer takes to redraw in a notebook: python -m benchmarks.explorers [--cpu]

It runs every source notebook to find the explorers, with the arguments that the notebook gives
them. Each control then goes through all its values while the others stay where they start. The
trip to the browser is not counted. Exits with 1 if an explorer misses a target.
"""

import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest import mock

import matplotlib
import nbformat

from course.explorers.explorer import Explorer
from course.explorers.kernel import keep_notebook_quick
from tests.corpus.notebooks import is_run_before_checking

SOURCE = Path(__file__).parents[1] / "source"
MEDIAN_TARGET, SLOWEST_TARGET = 50, 200  # milliseconds


def explorers_in(notebook: Path) -> list[tuple[Explorer, dict[str, Any]]]:
    """Each explorer that the solved notebook shows, with the arguments that it is given."""
    namespace: dict[str, Any] = {"__name__": "__main__"}
    with mock.patch.object(Explorer, "__call__", autospec=True) as show:
        for cell in nbformat.read(notebook, as_version=4).cells:
            explores = cell.cell_type == "code" and "explore_" in cell.source
            if explores or is_run_before_checking(cell):
                exec(cell.source, namespace)
    with mock.patch("course.explorers.kernel.in_notebook", return_value=True):
        keep_notebook_quick()
    return [(call.args[0], dict(call.kwargs)) for call in show.call_args_list]


def redraw_times(
    explorer: Explorer, fixed: dict[str, Any], clock: Callable[[], float]
) -> list[float]:
    """In milliseconds, for each value of each control."""

    def timed(settings: dict[str, Any]) -> float:
        started = clock()
        explorer.draw(**explorer.start() | settings, **fixed)._repr_html_()
        return 1000 * (clock() - started)

    timed({})  # a reader's first move also comes after a first drawing
    controls = explorer.controls.items()
    return [timed({name: value}) for name, control in controls for value in control.values]


def main() -> int:
    matplotlib.use("agg")
    clock = time.process_time if "--cpu" in sys.argv else time.perf_counter
    print(f"{'notebook':22} {'picture':18} {'redraws':>7} {'median':>8} {'slowest':>8}")
    missed = False
    for notebook in sorted(SOURCE.glob("*/*.ipynb")):
        for explorer, fixed in explorers_in(notebook):
            times = redraw_times(explorer, fixed, clock)
            median, slowest = statistics.median(times), max(times)
            missed |= median > MEDIAN_TARGET or slowest > SLOWEST_TARGET
            print(
                f"{notebook.stem:22} {explorer.draw.__name__:18} {len(times):7} "
                f"{median:5.0f} ms {slowest:5.0f} ms"
            )
    print(f"Targets: a median of {MEDIAN_TARGET} ms, and none over {SLOWEST_TARGET} ms")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
