"""A released notebook with every kind of output in a `spoiler` cell, for any kernel to run."""

import json

from course.explorers.folding import FOLD
from course.release.handout import make_handout
from course.release.output import release_files
from tests.courses import cell, make_course

SPOILERS = {
    "value": "nine = 3 * 3\nprint('\\x1b[31mred\\x1b[0m')\nnine",
    "quiet": "nine;",
    "rich": "from IPython.display import Markdown, clear_output\nMarkdown('*It is* $x^2$')",
    "plot": "import matplotlib.pyplot as plt\nplt.plot([1, 4, 9]);",
    "widget": "import ipywidgets\nipywidgets.interact(lambda n: print('square', n * n), n=(0, 6));",
    "awaits": "import asyncio\nawait asyncio.sleep(0, 'awake')",
    "captured": "%%capture printed\nprint(nine)",
    "cleared": "print('gone')\nclear_output(wait=True)\nprint('kept')",
}
FAILING = {
    "raises": "print('so far')\n1 / 0",
    "syntax": "print(nine",
    "timed": "%%time\n1 / 0",  # Colab's IPython shows this error, and says that the cell succeeded
}


def spoiler_notebook(root):
    """A released notebook with all of SPOILERS and FAILING, and a plain cell between them."""
    cells = [cell(name, code, tags=["spoiler"]) for name, code in SPOILERS.items()]
    cells.append(cell("plain", "clear_output()\nprint(nine, printed.stdout)"))
    cells += [
        cell(name, code, tags=["spoiler", "raises-exception"]) for name, code in FAILING.items()
    ]
    tiny = make_course(root, cells)
    return json.loads(release_files(tiny, [make_handout(tiny, tiny.notebooks[0])])["sums.ipynb"])


def outputs_of(executed):
    return {raw["id"]: raw["outputs"] for raw in executed["cells"] if raw["cell_type"] == "code"}


def gist(outputs):
    """What the outputs show, and then what was printed, without what differs between runs."""
    shown = []
    printed = ""  # a kernel sends it in any number of pieces
    for output in outputs:
        data = {kind: "".join(value) for kind, value in output.get("data", {}).items()}
        if output["output_type"] == "stream":
            printed += "".join(output["text"])
        elif any("widget" in kind for kind in data):
            shown.append("a widget")
        else:
            shown.append(output.get("ename") or data)
    if printed and not printed.startswith("CPU times"):
        shown.append(printed)
    return shown


def assert_folds_change_nothing_else(content, run_all):
    """Compares a run without the fold line to one in which it is run twice."""
    fold_cell, *others = content["cells"]
    plain = outputs_of(run_all(content | {"cells": others}))
    again = fold_cell | {"id": "again"}
    folded = outputs_of(run_all(content | {"cells": [fold_cell, again, *others]}))

    assert gist(plain["value"]) == [{"text/plain": "9"}, "\x1b[31mred\x1b[0m\n"]
    for name in SPOILERS:
        assert gist(folded[name][:1]) == [{"text/html": FOLD}], name
        assert gist(folded[name]) == [{"text/html": FOLD}, *gist(plain[name])], name
    for name in FAILING:
        assert gist(folded[name]) == [{"text/html": ""}, *gist(plain[name])], name
    assert gist(folded["plain"]) == ["9 9\n\n"]
