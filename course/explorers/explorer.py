"""Defines an `Explorer`, which is a picture with controls such as sliders.

In a notebook it is redrawn as the controls move, and has still pictures underneath for viewers in
which they do not work. For the site, every picture is drawn in advance.
"""

import html
import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from IPython.display import HTML, display

from course.explorers.for_site import FRAMES_TYPE, is_building_site, readout_of


@dataclass(frozen=True)
class Control:
    """Offers the values of one setting of a picture."""

    label: str
    values: Sequence[Any]
    start: Any

    @property
    def kind(self) -> str:
        """Returns "box" for a bool, "buttons" for words, and "slider" for numbers."""
        if isinstance(self.start, bool):
            return "box"
        if isinstance(self.start, str):
            return "buttons"
        return "slider"

    def widget(self) -> Any:
        """Returns a new ipywidgets control, at its starting value."""
        import ipywidgets  # not at the top: the grader loads this module, and shows no control

        if self.kind == "box":
            return ipywidgets.Checkbox(description=self.label, value=self.start, indent=False)
        options = [(readout_of(value), value) for value in self.values]
        if self.kind == "buttons":
            return ipywidgets.ToggleButtons(
                description=self.label,
                value=self.start,
                options=options,
                style={"description_width": "initial", "button_width": "auto"},
            )
        return ipywidgets.SelectionSlider(
            description=self.label,
            value=self.start,
            options=options,
            style={"description_width": "initial"},
            layout={"width": "380px", "max_width": "100%"},
        )

    def for_site(self) -> dict[str, Any]:
        """Returns the control as plain data, from which the site makes its own."""
        return {
            "label": self.label,
            "kind": self.kind,
            "readouts": [readout_of(value) for value in self.values],
            "start": list(self.values).index(self.start),
        }


@dataclass(frozen=True)
class Explorer:
    """Shows a picture that redraws as its controls move. Call it to show it.

    `controls` are keyed by the arguments of `draw`. Each of `stills` holds the settings of one
    still picture, where they differ from the start.
    """

    draw: Callable[..., Any]  # it returns an object with `_repr_html_`
    controls: Mapping[str, Control]
    stills: Sequence[Mapping[str, Any]]

    def __call__(self, **fixed: Any) -> None:
        """Shows the explorer. Keyword arguments, such as the reader's function, go to `draw`."""
        if is_building_site():
            display({FRAMES_TYPE: self.frames(**fixed)}, raw=True)
        else:
            self.show_live(**fixed)
            display(HTML(self.stills_html(**fixed)))

    def start(self) -> dict[str, Any]:
        """Returns the starting value of each control, by name."""
        return {name: control.start for name, control in self.controls.items()}

    def _picture_html(self, settings: Mapping[str, Any], fixed: Mapping[str, Any]) -> str:
        """Draws the picture for these settings of the controls, and returns it as HTML."""
        picture = self.draw(**settings, **fixed)
        return picture._repr_html_()

    def show_live(self, **fixed: Any) -> None:
        """Displays the controls above a picture that the kernel redraws."""
        import ipywidgets

        widgets = {name: control.widget() for name, control in self.controls.items()}
        canvas = ipywidgets.HTML()

        def redraw(_change: object = None) -> None:
            settings = {name: widget.value for name, widget in widgets.items()}
            canvas.value = self._picture_html(settings, fixed)

        for widget in widgets.values():
            widget.observe(redraw, names="value")
        row = ipywidgets.Box(list(widgets.values()), layout={"flex_flow": "row wrap"})
        display(ipywidgets.VBox([row, canvas]))
        redraw()  # after display, which would otherwise save the picture a second time, as text

    def _caption(self, settings: Mapping[str, Any]) -> str:
        """Returns a line that says how each control is set."""
        parts = []
        for name, control in self.controls.items():
            parts.append(f"{control.label}: {readout_of(settings[name])}")
        return "; ".join(parts)

    def stills_html(self, **fixed: Any) -> str:
        """Returns the still pictures as plain HTML, which needs neither a kernel nor widgets."""
        parts = ["<details><summary>No sliders? Open the still pictures.</summary>"]
        for still in self.stills:
            settings = {**self.start(), **still}
            parts.append(f"<p><b>{html.escape(self._caption(settings))}</b></p>")
            parts.append(self._picture_html(settings, fixed))
        parts.append("</details>")
        return "".join(parts)

    def frames(self, **fixed: Any) -> dict[str, Any]:
        """Returns every picture that the controls can ask for, as plain data for the site.

        Each picture is a *frame*, and they come in the order of `itertools.product`. Most of a
        frame's HTML is the same as in others. So `lines` holds each line once, and a frame is a
        list of positions in it.
        """
        positions: dict[str, int] = {}  # by line
        frames = []
        values_of_each_control = [control.values for control in self.controls.values()]
        for values in itertools.product(*values_of_each_control):
            settings = dict(zip(self.controls, values, strict=True))
            frame = []
            for line in self._picture_html(settings, fixed).split("\n"):
                if line not in positions:
                    positions[line] = len(positions)
                frame.append(positions[line])
            frames.append(frame)
        controls = [control.for_site() for control in self.controls.values()]
        return {"controls": controls, "lines": list(positions), "frames": frames}
