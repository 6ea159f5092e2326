"""Reads nbgrader's exchange, the shared folder to which students submit, as if it were a download.

A folder in it is named like `alima+week1+2027-03-05 13:20:00.000000 UTC+x7Kp`. That is the
student's login, the assignment, the time and a random suffix.
"""

from course.lms.base import DownloadContext, Lms, ParsedFile
from course.model.folder import TIMESTAMP_FILE


class Exchange(Lms):
    """Reads the exchange's folder `inbound`, which holds every attempt at every assignment."""

    name = ""  # its ids are logins, which any file may have, so they belong to no LMS
    title = "nbgrader's exchange"
    # Until `finish_parsing` has run, `label` is the folder and `name` is the assignment.
    pattern = (
        r"(?P<label>"
        r"(?P<lms_id>[^/]+)\+(?P<name>[^/+]+)\+(?P<time>\d{4}-\d\d-\d\d [^/+]+)(\+[^/]*)?/"
        r")"
        rf"({TIMESTAMP_FILE}|(?P<original_name>.+))"
    )

    def finish_parsing(self, parsed_files: list[ParsedFile], context: DownloadContext) -> None:
        """Drops other assignments' files, and remarks on each folder that another user made."""
        parsed_files[:] = [parsed for parsed in parsed_files if parsed.name == context.assignment]
        one_file_by_folder = {parsed.label: parsed for parsed in parsed_files}
        for folder, parsed in one_file_by_folder.items():
            # Anyone can put any id in a folder's name. nbgrader's own `collect` warns of this too.
            enclosing_folders = parsed.file.path.partition(folder)[0]
            try:
                owner = (context.path / enclosing_folders / folder).owner()
            except (KeyError, OSError, NotImplementedError):
                # The download is a zip, or the system has no name for the owner.
                continue
            if owner != parsed.lms_id:
                parsed.remark = (
                    f"Collected for {parsed.lms_id}, but the user {owner} made this folder."
                )
        for parsed in parsed_files:
            parsed.name = ""
            parsed.label = ""
