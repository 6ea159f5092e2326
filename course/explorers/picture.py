"""Defines a `Picture`: a finished figure with its alt text, as a notebook or the site shows it.

The figure is cut into *tiles* of SVG, one for each panel and for each symbol of the legend, so that
they can wrap on a narrow screen.
"""

import base64
import html
import re

import matplotlib
from IPython.display import display
from matplotlib.figure import Figure

from course.explorers.for_site import is_building_site
from course.explorers.svg import SVG_SETTINGS, Tile, legend_tiles, panel_tiles

PIXELS_PER_POINT = 1.25
NAMESPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
COORDINATES = re.compile(r' (?:d|x|y)="[^"<>]*"')
DIGITS_AFTER_TENTHS = re.compile(r"(?<=\.\d)\d+")
ROW_STYLE = "display: flex; flex-wrap: wrap; justify-content: center; align-items: flex-start"


def _as_img_element(tile: Tile, alt: str, style: str) -> str:
    """Returns the tile as an <img>, which every notebook viewer shows and gives its alt text."""
    width = round(PIXELS_PER_POINT * tile.width)
    height = round(PIXELS_PER_POINT * tile.height)
    data = base64.b64encode(tile.svg(NAMESPACES).encode()).decode()
    return (
        f'<img alt="{html.escape(alt)}" width="{width}" height="{height}" '
        f'style="margin: 0; {style}" src="data:image/svg+xml;base64,{data}">'
    )


def _cut_to_tenths(attribute: re.Match[str]) -> str:
    """Returns an attribute with one decimal in each number. No eye sees the rest."""
    return DIGITS_AFTER_TENTHS.sub("", attribute[0])


def _as_svg_element(tile: Tile) -> str:
    """Returns the tile as an <svg>, which takes the page's colours and font."""
    svg = tile.svg(f'style="--points: {tile.width:g}"')
    return COORDINATES.sub(_cut_to_tenths, svg)


class Picture:
    """Holds a figure as it is now, described by `alt`. Jupyter shows it as a cell's last line."""

    def __init__(self, figure: Figure, alt: str) -> None:
        self.figure = figure
        self.alt = alt
        with matplotlib.rc_context(SVG_SETTINGS):  # type: ignore[arg-type, unused-ignore]
            self.panels = panel_tiles(figure)
            self.legend = legend_tiles(figure)

    def show(self) -> None:
        """Shows it from anywhere in a cell."""
        display(self)

    def __repr__(self) -> str:
        return self.alt

    def _repr_html_(self) -> str:
        """Returns the HTML that Jupyter shows."""
        return self._for_site() if is_building_site() else self._for_notebook()

    def _for_notebook(self) -> str:
        """Returns a row of panels above the legend. Each row wraps on a narrow screen."""
        panels = ""
        for position, tile in enumerate(self.panels):
            alt = self.alt if position == 0 else ""  # so that a screen reader says it once
            style = (
                f"flex: 1 1 {0.9 * tile.width:.0f}px; width: 100%; min-width: 0; height: auto; "
                f"max-width: {PIXELS_PER_POINT * tile.width:.0f}px"
            )
            panels += _as_img_element(tile, alt, style)
        legend = ""
        for label, tile in self.legend.items():
            handle = _as_img_element(tile, alt="", style="vertical-align: middle")
            legend += '<span style="margin: 0 0.6em 0.4em; white-space: nowrap">'
            legend += f"{handle} {html.escape(label)}</span>"
        width = PIXELS_PER_POINT * sum(tile.width for tile in self.panels)
        return (
            f'<div style="background-color: white; color: #222; max-width: {width:.0f}px">'
            f'<div style="{ROW_STYLE}">{panels}</div><div style="{ROW_STYLE}">{legend}</div></div>'
        )

    def _for_site(self) -> str:
        """Returns the panels and the legend, for the site's style sheet to lay out.

        The site holds a picture for each position of a slider, and `Explorer.frames` stores a line
        of HTML that they share only once. So what changes between pictures gets lines of its own.
        """
        panels = "\n".join(_as_svg_element(tile) for tile in self.panels)
        legend = ""
        for label, tile in self.legend.items():
            legend += f"<span>{_as_svg_element(tile)}{html.escape(label)}</span>"
        legend = legend.replace("\n", "")
        width = sum(tile.width for tile in self.panels)
        style = f"--row-points: {width:g}; --ratio: {width / self.panels[0].height:.2f}"
        return (
            f'<div class="picture" role="img" aria-label="{html.escape(self.alt)}"\n'
            f'style="{style}"><div class="panels">\n{panels}\n'
            f'</div><div class="legend">{legend}</div></div>'
        )
