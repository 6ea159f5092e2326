"""Prepares the *side files*, which are the data and modules that go out with the notebooks."""

from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.regions import SOLUTION, Markers, marked_lines
from course.release.regions import UNMARKED, split_into_regions, text_with_stubs


def _public_content(name: str, content: bytes, markers: Markers) -> bytes:
    """Returns a file as students get it. A Python module gets stubs in place of its solutions.

    Raises CourseError for any other marked region.
    """
    if name.endswith(".py"):
        text = content.decode(errors="surrogateescape")  # it keeps bytes that are not UTF-8
        regions = split_into_regions(marked_lines(text, markers, f"The file {name}"))
        kinds = {region.kind for region in regions}
        if kinds == {UNMARKED, SOLUTION}:
            return text_with_stubs(regions, markers.code_stub).encode(errors="surrogateescape")

    searched = content.replace(b"\0", b"")  # so that a marker is found in UTF-16 too
    # Solutions come last, so that the message for a module names the region that has no stub.
    for delimiters in reversed(markers.delimiters):
        if delimiters.begin.encode() in searched:
            raise CourseError(
                f"The file {name} has a {delimiters.begin} region, so it cannot go out. "
                "Move the file out of source/, or list it in nbgrader's CourseDirectory.ignore."
            )
    return content


def released_side_files(assignment: Assignment) -> dict[str, bytes]:
    """Returns each side file as students get it, by relative path.

    Raises CourseError for a file with a marked region that cannot be taken out.
    """
    files = {}
    for name, path in assignment.side_files.items():
        files[name] = _public_content(name, path.read_bytes(), assignment.settings.markers)
    return files
