"""Folds a cell's output away until the reader opens it, so that Run All answers no question.

JupyterLab unfolds a collapsed output whenever its cell runs, so the fold is part of the output.
"""

import base64
import html
from collections.abc import Iterator
from contextlib import contextmanager

from IPython.display import HTML, display
from IPython.utils.capture import CapturedIO, capture_output

from course.explorers.for_site import is_building_site
from course.explorers.kernel import in_notebook

SUMMARY = '<summary style="cursor: pointer"><b>Predict first, then open the result.</b></summary>'


def _show_in_fold(captured: CapturedIO) -> None:
    """Displays text, HTML and pictures in one fold. Widgets and Markdown cannot go in it."""
    contents = ""
    if captured.stdout:
        contents += f"<pre>{html.escape(captured.stdout)}</pre>"
    for output in captured.outputs:
        text = output.data.get("text/plain", "")
        if "text/html" in output.data:
            contents += output.data["text/html"]
        elif picture := output.data.get("image/png"):
            if isinstance(picture, bytes):  # IPython leaves the encoding to whoever sends it on
                picture = base64.b64encode(picture).decode()
            contents += f'<img src="data:image/png;base64,{picture}" alt="{html.escape(text)}">'
        elif output.data.keys() == {"text/plain"}:
            contents += f"<pre>{html.escape(text)}</pre>"
        else:
            output.display()
    if contents:
        display(HTML(f"<details>{SUMMARY}{contents}</details>"))


@contextmanager
def folded() -> Iterator[None]:
    """Folds what a `with` block prints, and the pictures that it shows. Errors stay in view.

    It does nothing outside a notebook, or for the site, which has folds of its own.
    """
    if not in_notebook() or is_building_site():
        yield
        return
    try:
        with capture_output(stderr=False) as captured:
            yield
    finally:
        _show_in_fold(captured)
