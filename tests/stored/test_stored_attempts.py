"""Attempts, chosen attempts and groups that were stored earlier keep their meaning."""

import shutil
from pathlib import Path
from zipfile import ZipFile

from course.collect.attempts import use_attempt
from course.collect.batch import collect
from course.export.people import recipients
from course.model.assignment import Assignment
from course.model.folder import Course
from course.store.groups import load_groups
from course.store.record import ClassRecord
from tests.courses import by_student


def opened(name, folder):
    with ZipFile(Path(__file__).with_name(name)) as archive:
        archive.extractall(folder)
    return Assignment.load(Course(folder), "tiny")


def test_attempts_that_the_first_release_collected(tmp_path):
    def costs():
        return {student: one.lateness.cost for student, one in by_student(tiny).items()}

    tiny = opened("attempts-0.1.zip", tmp_path)
    # alima2 had sent the same work again, which now gets its first time.
    assert costs() == {"alima": 2.4, "alima2": 0}
    assert collect(tiny, tmp_path / "download.zip").changed == []
    assert costs() == {"alima": 2.4, "alima2": 0}
    use_attempt(tiny, "alima", 1)
    assert costs() == {"alima": 0, "alima2": 0}


def test_a_group_with_a_chosen_attempt(tmp_path):
    tiny = opened("groups-format-1.zip", tmp_path)
    folders = {
        one.status.student: one.status.facts.student
        for one in recipients(ClassRecord(tiny))
        if one.has_work
    }
    assert folders == {"canvas-101": "canvas-101", "canvas-104": "canvas-101"}
    status = by_student(tiny)["canvas-101"]
    assert status.is_chosen and (status.counted.version.number, status.points_so_far) == (1, 5)
    assert len(status.versions) == 2


def test_groups_come_out_of_their_hidden_folder(tmp_path):
    tiny = opened("groups-format-1.zip", tmp_path)
    stored = load_groups(tiny.course, "tiny")
    by_student(tiny)
    shutil.rmtree(tmp_path / "submitted/.groups")
    assert load_groups(tiny.course, "tiny") == stored
    assert stored.folder_by_member["canvas-104"] == "canvas-101"
