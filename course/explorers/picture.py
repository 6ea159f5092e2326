"""A finished figure with its alt text, as a notebook or the site shows it."""

import base64
import html
import os
import re

import matplotlib
from IPython.display import display
from matplotlib.figure import Figure

from course.explorers.svg import SVG_SETTINGS, Tile, legend_tiles, panel_tiles

FOR_SITE = "COURSE_SITE"  # the environment variable that `course site` sets in its kernels
PIXELS_PER_POINT = 1.25
NAMESPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
COORDINATES = re.compile(r' (?:d|x|y)="[^"<>]*"')
BEYOND_TENTHS = re.compile(r"(?<=\.\d)\d+")


def as_image(tile: Tile, alt: str, style: str) -> str:
    """An <img>, which every notebook viewer shows and gives its alt text."""
    width, height = (round(PIXELS_PER_POINT * points) for points in (tile.width, tile.height))
    data = base64.b64encode(tile.svg(NAMESPACES).encode()).decode()
    return (
        f'<img alt="{html.escape(alt)}" width="{width}" height="{height}" '
        f'style="margin: 0; {style}" src="data:image/svg+xml;base64,{data}">'
    )


def as_element(tile: Tile) -> str:
    """An <svg>, which takes the page's colours and font."""
    svg = tile.svg(f'style="--points: {tile.width:g}"')
    return COORDINATES.sub(lambda found: BEYOND_TENTHS.sub("", found[0]), svg)


class Picture:
    """A figure as it is now, described by `alt`. Jupyter shows it as the last line of a cell."""

    def __init__(self, figure: Figure, alt: str) -> None:
        self.figure, self.alt = figure, alt
        with matplotlib.rc_context(SVG_SETTINGS):  # type: ignore[arg-type, unused-ignore]
            self.panels, self.legend = panel_tiles(figure), legend_tiles(figure)

    def show(self) -> None:
        """Shows it from anywhere in a cell."""
        display(self)

    def _repr_html_(self) -> str:
        return self._for_site() if os.environ.get(FOR_SITE) else self._for_notebook()

    def __repr__(self) -> str:
        return self.alt

    def _for_notebook(self) -> str:
        panels = "".join(
            as_image(
                tile,
                "" if place else self.alt,
                f"flex: 1 1 {0.9 * tile.width:.0f}px; width: 100%; min-width: 0; height: auto; "
                f"max-width: {PIXELS_PER_POINT * tile.width:.0f}px",
            )
            for place, tile in enumerate(self.panels)
        )
        legend = "".join(
            '<span style="margin: 0 0.6em 0.4em; white-space: nowrap">'
            f"{as_image(tile, '', 'vertical-align: middle')} {html.escape(label)}</span>"
            for label, tile in self.legend.items()
        )
        row = "display: flex; flex-wrap: wrap; justify-content: center; align-items: flex-start"
        width = PIXELS_PER_POINT * sum(tile.width for tile in self.panels)
        return (
            f'<div style="background-color: white; color: #222; max-width: {width:.0f}px">'
            f'<div style="{row}">{panels}</div><div style="{row}">{legend}</div></div>'
        )

    def _for_site(self) -> str:
        panels = "\n".join(map(as_element, self.panels))
        legend = "".join(
            f"<span>{as_element(tile)}{html.escape(label)}</span>"
            for label, tile in self.legend.items()
        ).replace("\n", "")
        width = sum(tile.width for tile in self.panels)
        shape = f"--row-points: {width:g}; --ratio: {width / self.panels[0].height:.2f}"
        return (
            f'<div class="picture" role="img" aria-label="{html.escape(self.alt)}"\n'
            f'style="{shape}"><div class="panels">\n{panels}\n'
            f'</div><div class="legend">{legend}</div></div>'
        )
