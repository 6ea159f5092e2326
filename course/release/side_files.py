"""The data and modules that go out with the notebooks."""

from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.regions import SOLUTION, Markers, marked_lines
from course.release.regions import grouped, with_stubs

KEEP_BACK = "Move the file out of source/, or list it in nbgrader's CourseDirectory.ignore."


def public_content(name: str, content: bytes, markers: Markers) -> bytes:
    """A module gets stubs for its solutions. Any other marked region raises CourseError."""
    if name.endswith(".py"):
        text = content.decode(errors="surrogateescape")
        found = grouped(marked_lines(text, markers, f"The file {name}"))
        if {region.kind for region in found} == {"", SOLUTION}:
            return with_stubs(found, markers.code_stub).encode(errors="surrogateescape")
    searched = content.replace(b"\0", b"")  # so that it is found in UTF-16 too
    for marked in reversed(markers.delimiters):
        if marked.begin.encode() in searched:
            raise CourseError(
                f"The file {name} has a {marked.begin} region, so it cannot go out. {KEEP_BACK}"
            )
    return content


def released_side_files(assignment: Assignment) -> dict[str, bytes]:
    """Each side file as students get it, by relative path. Raises CourseError for a leak."""
    return {
        name: public_content(name, path.read_bytes(), assignment.settings.markers)
        for name, path in assignment.side_files.items()
    }
