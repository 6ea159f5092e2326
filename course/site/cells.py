"""Each cell of a notebook that has run, as HTML for a page or a slide."""

import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import nbformat
from markupsafe import Markup
from nbconvert import TemplateExporter
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from course.explorers.explorer import FRAMES_TYPE
from course.model.assignment import SET_UP, SHOW_ONLY
from course.model.digests import digest
from course.site.prose import prose_html
from course.site.templates import TEMPLATES, render

SHOWN_TYPES = ["text/html", "image/svg+xml", "image/png", "image/jpeg", "text/plain"]
WIDGET_TYPE = "application/vnd.jupyter.widget-view+json"
SVG_ID = re.compile(r'(<(?:path|clipPath|pattern) id="|href="#|url\(#)')


@dataclass(frozen=True)
class CellView:
    """A cell's HTML, and the files of frames that its explorers load, by name."""

    kind: str  # for the style sheet: "prose", "code" or "set-up", then "answer" if it is one
    text: Markup  # the prose or the code; empty if the code only calls for a picture or hints
    outputs: Markup
    frames: dict[str, str]


@cache
def output_exporter() -> TemplateExporter:
    """Converts a notebook to its outputs alone."""
    return TemplateExporter(
        template_file="outputs.html.j2",
        extra_template_paths=[str(TEMPLATES)],
        config={"NbConvertBase": {"display_data_priority": SHOWN_TYPES}},
    )


def with_own_ids(html: str, name: str) -> str:
    """Shapes that share an id with those on a hidden slide would not be drawn."""
    return SVG_ID.sub(rf"\g<1>{name}", html) if 'class="picture"' in html else html


def explorer_view(explorer: dict[str, Any]) -> tuple[Markup, dict[str, str]]:
    """The controls with the starting frame, and the script that holds all the frames."""
    name = f"e{digest([explorer])[:8]}"
    lines = [SVG_ID.sub(rf"\g<1>{name}", line) for line in explorer["lines"]]
    start = 0
    for control in explorer["controls"]:
        start = start * len(control["readouts"]) + control["start"]
    picture = Markup("\n".join(lines[place] for place in explorer["frames"][start]))
    data = json.dumps(explorer | {"lines": lines}, ensure_ascii=False, separators=(",", ":"))
    html = render("explorer.html", name=name, controls=explorer["controls"], picture=picture)
    return Markup(html), {f"{name}.js": f'receiveFrames("{name}", {data});\n'}


def outputs_view(cell: NotebookNode, folder: Path) -> tuple[Markup, dict[str, str]]:
    """The cell's outputs, and the files of frames that they need."""
    frames: dict[str, str] = {}
    shown = []
    for output in cell.outputs:
        data = output.get("data", {})
        if WIDGET_TYPE in data:
            data = {"text/html": "<p><i>The controls here need a running notebook.</i></p>"}
        elif FRAMES_TYPE in data:
            html, files = explorer_view(data[FRAMES_TYPE])
            data, frames = {"text/html": str(html)}, frames | files
        elif "text/html" in data:
            data = {"text/html": with_own_ids(data["text/html"], f"p{digest([data])[:6]}")}
        elif markdown := data.get("text/markdown") or data.get("text/latex"):
            data = {"text/html": str(prose_html(markdown, folder))}
        shown.append(nbformat.v4.new_output("display_data", data) if data else output)
    alone = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(outputs=shown)])
    return Markup(output_exporter().from_notebook_node(alone)[0].strip()), frames


def code_html(code: str) -> Markup:
    """Python, highlighted. Each line is an element, so that a long one can wrap with an indent."""
    lines = highlight(code, PythonLexer(), HtmlFormatter(nowrap=True)).splitlines()
    wrapped = "".join(f'<span class="line">{line}\n</span>' for line in lines)
    return Markup(f'<div class="highlight"><pre>{wrapped}</pre></div>')


def cell_view(cell: NotebookNode, folder: Path) -> CellView:
    """`folder` is where the notebook's relative links start from."""
    tags = cell.metadata.get("tags", ())
    answer = " answer" if cell.metadata.get("nbgrader", {}).get("solution") else ""
    if cell.cell_type == "markdown":
        prose = prose_html(cell.source, folder, cell.get("attachments"))
        return CellView(f"prose{answer}", prose, Markup(), {})
    if cell.cell_type == "raw" or not cell.source.strip():
        return CellView("empty", Markup(), Markup(), {})
    if SET_UP in tags:
        return CellView("set-up", Markup(render("set_up.html")), Markup(), {})
    outputs, frames = outputs_view(cell, folder)
    only_calls = SHOW_ONLY in tags and all(
        {"text/html", FRAMES_TYPE, WIDGET_TYPE} & set(output.get("data", ()))
        for output in cell.outputs
    )
    code = Markup() if only_calls else code_html(cell.source)
    return CellView(f"code{answer}", code, outputs, frames)
