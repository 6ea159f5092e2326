"""Shows an explorer, which is a picture with controls, on a page that has no kernel.

A *frame* is the picture for one setting of the controls. All were drawn when the notebook ran, and
`assets/site.js` swaps them as the controls move. `Explorer.frames` describes the data.
"""

import json
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup

from course.explorers.for_site import readout_of
from course.model.digests import digest
from course.model.errors import CourseError
from course.model.notebook import Json
from course.site.templates import render

BEFORE_SVG_ID = re.compile(r'(<(?:path|clipPath|pattern) id="|href="#|url\(#)')


class Caption(NamedTuple):
    """Says how one control is set in a still picture."""

    label: str
    readout: str


def with_own_ids(html: str, prefix: str) -> str:
    """Returns the HTML with a prefix on each SVG id, so that no other picture has the same ids.

    A browser does not draw a shape that shares its id with one in a hidden picture.
    """
    return BEFORE_SVG_ID.sub(rf"\g<1>{prefix}", html)


def _compact_json(value: object) -> str:
    """Returns JSON with no needless characters."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


class Frames:
    """Holds what `Explorer.frames` gave, and shows it with controls or as a still picture."""

    def __init__(self, explorer: Json) -> None:
        self.name = f"e{digest([_compact_json(explorer)])[:8]}"
        lines = [with_own_ids(line, self.name) for line in explorer["lines"]]
        self.data: Json = explorer | {"lines": lines}
        self.controls = explorer["controls"]

    @property
    def script(self) -> str:
        """Returns the script that hands every frame to the page."""
        return f'receiveFrames("{self.name}", {_compact_json(self.data)});\n'

    def _frame_html(self, positions: Sequence[int]) -> str:
        """Returns the frame in which each control is at this position among its values."""
        # The positions are the digits of the frame's number, and the last control counts fastest.
        frame_number = 0
        for control, position in zip(self.controls, positions, strict=True):
            frame_number = frame_number * len(control["readouts"]) + position
        line_numbers = self.data["frames"][frame_number]
        return "\n".join(self.data["lines"][number] for number in line_numbers)

    def live(self) -> Markup:
        """Returns the controls with the starting frame."""
        positions = [control["start"] for control in self.controls]
        picture = Markup(self._frame_html(positions))
        return render("explorer.html", name=self.name, picture=picture, controls=self.controls)

    def still(self, settings: Mapping[str, bool | float | str]) -> Markup:
        """Returns the frame for `settings`, by label, with other controls at their start.

        Raises CourseError for a value that its control does not have.
        """
        positions = []
        captions = []
        for control in self.controls:
            label = control["label"]
            readouts = control["readouts"]
            readout = readouts[control["start"]]
            if label in settings:
                readout = readout_of(settings[label])
            if readout not in readouts:
                raise CourseError(
                    f"its slide is printed with '{label}' at {readout}, "
                    f"but that control has only {', '.join(readouts)}."
                )
            positions.append(readouts.index(readout))
            captions.append(Caption(label, readout))
        picture = Markup(with_own_ids(self._frame_html(positions), "still"))
        return render("still.html", picture=picture, captions=captions)
