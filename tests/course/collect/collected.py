"""Looks at what collecting has stored. The tests of `course.lms` use this too."""

import io

from course.model.files import files_in
from course.store.gradebook import open_gradebook, read_names
from tests.downloads import zip_of

# The student ids that the users 101, 102 and 103 get from each LMS.
IDS = {
    "Canvas": ["canvas-101", "canvas-102", "canvas-103"],
    "Moodle": ["ana-lima-101", "ana-lima-102", "jose-oneil"],
    "Blackboard": ["alima", "alima2", "j_oneil"],
    "Brightspace": ["brightspace-101", "brightspace-102", "brightspace-103"],
    "": ["alima", "alima2", "j_oneil"],
}


def in_view(assignment, student):
    files = files_in(assignment.course.submitted(student, assignment.name))
    return {name: path.read_bytes() for name, path in files.items() if name != "timestamp.txt"}


def everything(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def names(assignment):
    with open_gradebook(assignment.course) as db:
        return read_names(db)


def packed(files):
    return zip_of(io.BytesIO(), files).getvalue()
