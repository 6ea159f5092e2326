"""Put sliders on a picture, with still pictures underneath for where sliders don't run."""

import html
import itertools
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from IPython.display import HTML, display

from course.explorers.picture import FOR_SITE

FRAMES_TYPE = "application/vnd.course.explorer+json"


@dataclass(frozen=True)
class Control:
    """One setting of a picture: a slider for numbers, buttons for words, a box for a bool."""

    label: str
    values: Sequence[Any]
    start: Any

    def describe(self, value: Any) -> str:
        """One of the values, as the reader sees it."""
        if isinstance(value, bool):
            return "on" if value else "off"
        return value if isinstance(value, str) else f"{value:g}"

    def widget(self) -> Any:
        """A new ipywidgets control, at its starting value."""
        import ipywidgets  # not at the top: the grader loads this module, and shows no control

        shared = {"description": self.label, "value": self.start}
        if isinstance(self.start, bool):
            return ipywidgets.Checkbox(indent=False, **shared)
        options = [(self.describe(value), value) for value in self.values]
        if isinstance(self.start, str):
            style = {"description_width": "initial", "button_width": "auto"}
            return ipywidgets.ToggleButtons(options=options, style=style, **shared)
        style = {"description_width": "initial"}
        layout = {"width": "380px", "max_width": "100%"}
        return ipywidgets.SelectionSlider(options=options, style=style, layout=layout, **shared)


@dataclass(frozen=True)
class Explorer:
    """A picture that redraws as its controls move. Call it to show it.

    `controls` are keyed by the arguments of `draw`. Each of `stills` holds the settings, where
    they differ from the start, of one picture of the static twin.
    """

    draw: Callable[..., Any]  # gives an object with `_repr_html_`
    controls: Mapping[str, Control]
    stills: Sequence[Mapping[str, Any]]

    def __call__(self, **fixed: Any) -> None:
        """Show the explorer. Keyword arguments go to `draw`: the reader's own function, say."""
        if os.environ.get(FOR_SITE):
            display({FRAMES_TYPE: self.frames(**fixed)}, raw=True)
        else:
            self.show_live(**fixed)
            display(HTML(self.static_twin(**fixed)))

    def start(self) -> dict[str, Any]:
        """The starting value of each control, by name."""
        return {name: control.start for name, control in self.controls.items()}

    def show_live(self, **fixed: Any) -> None:
        """Displays the controls above a picture that the kernel redraws."""
        import ipywidgets

        widgets = {name: control.widget() for name, control in self.controls.items()}
        canvas = ipywidgets.HTML()

        def redraw(_change: object = None) -> None:
            settings = {name: widget.value for name, widget in widgets.items()}
            canvas.value = self.draw(**settings, **fixed)._repr_html_()

        for widget in widgets.values():
            widget.observe(redraw, names="value")
        row = ipywidgets.Box(list(widgets.values()), layout={"flex_flow": "row wrap"})
        display(ipywidgets.VBox([row, canvas]))
        redraw()  # after display, which would otherwise save the picture a second time, as text

    def static_twin(self, **fixed: Any) -> str:
        """Plain HTML, so it outlives the kernel and needs no widget support in the viewer."""
        parts = ["<details><summary>No sliders? Open the still pictures.</summary>"]
        for still in self.stills:
            settings = {**self.start(), **still}
            caption = "; ".join(
                f"{control.label}: {control.describe(settings[name])}"
                for name, control in self.controls.items()
            )
            parts.append(f"<p><b>{html.escape(caption)}</b></p>")
            parts.append(self.draw(**settings, **fixed)._repr_html_())
        return "".join(parts) + "</details>"

    def frames(self, **fixed: Any) -> dict[str, Any]:
        """Every picture that the controls can ask for, as plain data for a page with no kernel.

        Frames come in the order of `itertools.product`. Most of a frame is the same as in others,
        so each is a list of places in `lines`, which holds each line of their HTML once.
        """
        lines: dict[str, int] = {}
        frames = []
        for values in itertools.product(*(control.values for control in self.controls.values())):
            page = self.draw(**dict(zip(self.controls, values, strict=True)), **fixed)._repr_html_()
            frames.append([lines.setdefault(line, len(lines)) for line in page.split("\n")])
        controls = [
            {
                "label": control.label,
                "kind": {bool: "box", str: "buttons"}.get(type(control.start), "slider"),
                "readouts": [control.describe(value) for value in control.values],
                "start": list(control.values).index(control.start),
            }
            for control in self.controls.values()
        ]
        return {"controls": controls, "lines": list(lines), "frames": frames}
