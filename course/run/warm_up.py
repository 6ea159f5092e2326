"""What libraries do on first use, done once in the fork server instead of once a student.

None of it may change a result: it fills caches, and neither draws random numbers nor sets options.
"""

import importlib
import sys
from collections.abc import Iterable
from contextlib import suppress

import matplotlib.pyplot as plt

from course.run.shell import Shell


def import_all(modules: Iterable[str]) -> None:
    """Imports those that can be. Any other will fail again in the cell that imports it."""
    for module in modules:
        with suppress(Exception):
            importlib.import_module(module)


def warm_up(shell: Shell, modules: list[str]) -> None:
    """Imports the `modules`, and uses each slow starter among them."""
    packages = {module.partition(".")[0] for module in modules}
    if "sklearn" in packages and "pandas" not in packages | sys.modules.keys():
        sys.modules["pandas"] = None  # type: ignore[assignment]
        import_all(["sklearn"])  # it would load pandas, but looks for it again when it needs it
        del sys.modules["pandas"]
    import_all(modules)
    if "matplotlib" in packages:  # it loads fonts and renderers
        shell.pictures = []
        _, axes = plt.subplots()
        axes.plot([0, 1], label="$w$")
        axes.scatter([0], [1])
        axes.legend(title="line")
        shell.show()
        shell.pictures = None
    if "numpy" in packages:
        import_all(["numpy.testing"])  # tests reach it as `np.testing`, which imports it then
    if validation := sys.modules.get("sklearn.utils.validation"):
        validation.check_array([[0.0]])  # it searches every installed package for plug-ins
