"""nbgrader's exchange. A folder is named like `alima+week1+2027-03-05 13:20:00.000000 UTC+x7Kp`."""

from contextlib import suppress

from course.lms.base import Expected, Lms, NamedFile
from course.model.folder import TIMESTAMP_FILE


class Exchange(Lms):
    """Its folder `inbound`, which holds every attempt at every assignment."""

    name = ""  # its ids are logins, which any file may have
    title = "nbgrader's exchange"
    pattern = (
        r"(?P<label>(?P<lms_id>[^/]+)\+(?P<name>[^/+]+)\+(?P<time>\d{4}-\d\d-\d\d [^/+]+)"
        rf"(\+[^/]*)?/)({TIMESTAMP_FILE}|(?P<own_name>.+))"
    )

    def complete(self, named: list[NamedFile], expected: Expected) -> None:
        """So far `name` is the assignment's, and `label` the folder's."""
        named[:] = [one for one in named if one.name == expected.assignment]
        for folder, one in {one.label: one for one in named}.items():
            # Anyone can put any id in a folder's name. nbgrader's own `collect` warns of this too.
            wrapper = one.file.path.partition(folder)[0]
            with suppress(KeyError, OSError, NotImplementedError):  # a zip, or no owner's name
                owner = (expected.path / wrapper / folder).owner()
                if owner != one.lms_id:
                    one.remark = (
                        f"Collected for {one.lms_id}, but the user {owner} made this folder."
                    )
        for one in named:
            one.name = one.label = ""
