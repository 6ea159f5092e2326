import shutil

import pytest

from course.model.assignment import Assignment
from course.model.folder import Course
from course.store.gradebook import open_gradebook
from tests.courses import make_course


@pytest.fixture(scope="session")
def template(tmp_path_factory):
    course = make_course(tmp_path_factory.mktemp("template")).course
    with open_gradebook(course):
        return course.root


@pytest.fixture
def tiny(template, tmp_path):
    return Assignment.load(Course(shutil.copytree(template, tmp_path / "course")), "tiny")
