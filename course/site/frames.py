"""An explorer on the site, whose every picture was drawn when the notebook ran."""

import json
import re
from collections.abc import Mapping, Sequence

from markupsafe import Markup

from course.model.digests import digest
from course.model.errors import CourseError
from course.model.notebook import Json
from course.site.templates import render

SVG_ID = re.compile(r'(<(?:path|clipPath|pattern) id="|href="#|url\(#)')
Setting = bool | float | str


def with_own_ids(html: str, prefix: str) -> str:
    """Renames the shapes, since one that shares an id with a hidden one would not be drawn."""
    return SVG_ID.sub(rf"\g<1>{prefix}", html)


def compact_json(value: object) -> str:
    """Returns JSON with no needless characters."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def readout_of(value: Setting) -> str:
    """Returns a value from a slide's metadata as a control shows it."""
    if isinstance(value, bool):
        return "on" if value else "off"
    return value if isinstance(value, str) else f"{value:g}"


class Frames:
    """What `Explorer.frames` gave, as a live explorer or as a still picture."""

    def __init__(self, explorer: Json) -> None:
        self.name = f"e{digest([compact_json(explorer)])[:8]}"
        lines = [with_own_ids(line, self.name) for line in explorer["lines"]]
        self.data: Json = explorer | {"lines": lines}
        self.controls = explorer["controls"]

    @property
    def script(self) -> str:
        """The script that hands every frame to the page."""
        return f'receiveFrames("{self.name}", {compact_json(self.data)});\n'

    def picture(self, positions: Sequence[int]) -> str:
        """Returns the frame for these positions of the controls."""
        frame = 0
        for control, position in zip(self.controls, positions, strict=True):
            frame = frame * len(control["readouts"]) + position
        return "\n".join(self.data["lines"][place] for place in self.data["frames"][frame])

    def live(self) -> Markup:
        """Returns the controls with the starting frame."""
        picture = Markup(self.picture([control["start"] for control in self.controls]))
        return render("explorer.html", name=self.name, picture=picture, controls=self.controls)

    def still(self, settings: Mapping[str, Setting]) -> Markup:
        """Returns the frame for `settings`, by label, with other controls at their start.

        Raises CourseError for a value that its control does not have.
        """
        positions = []
        captions = []
        for control in self.controls:
            label, readouts = control["label"], control["readouts"]
            readout = readout_of(settings.get(label, readouts[control["start"]]))
            if readout not in readouts:
                raise CourseError(
                    f"its slide is printed with '{label}' at {readout}, "
                    f"but that control has only {', '.join(readouts)}."
                )
            positions.append(readouts.index(readout))
            captions.append((label, readout))
        picture = Markup(with_own_ids(self.picture(positions), "still"))
        return render("still.html", picture=picture, captions=captions)
