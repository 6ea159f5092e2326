"""Which LMS a download is from, and whose each part of it is."""

import csv
import shutil
import subprocess

import pytest

from course.model.errors import CourseError
from course.update.template import GITIGNORE_TEMPLATE
from tests.courses import ROOT, by_student, write
from tests.downloads import SYSTEMS, command, entries, set_deadlines, take, work, zip_of

SAMPLES = ROOT / "tests/course/lms/samples"
FIRST, SECOND = work(why="First thoughts."), work(why="Second thoughts.")
WORKSHEET = (SAMPLES / "moodle.csv").read_text("utf-8")
METADATA = """---
submission_71:
  :submitters:
  - :name: José O'Neil
    :sid: '00503'
    :email: joneil@example.edu
  :created_at: 2027-03-05 23:30:00.123456000 Z
  :score: 4.0
...
submission_72:
  :submitters:
  - {":name": Mei Wu, ":sid": null, ":email": mwu@example.edu}
  - {":name": Dev Roy, ":email": droy@example.edu}
  :created_at: 2027-03-05 10:00:00.000000000 -08:00
"""


def exported(tiny):
    """The name and state of everyone in the plain export, by id."""
    command(tiny, "export", "tiny", "--to", "all.csv")
    with (tiny.course.root / "all.csv").open(encoding="utf-8-sig") as file:
        return {row["student"]: (row["name"], row["state"]) for row in csv.DictReader(file)}


def left_out(tiny, text, *options):
    """What the export says about each row of the LMS's file, as one text."""
    into = write(tiny.course.root / "lms.csv", text)
    said = command(tiny, "export", "tiny", "--into", into, "--to", "up.csv", *options)
    return " ".join(said.split())


@pytest.mark.parametrize(
    ("paths", "students"),
    [
        ("eroth/ridge_2027_03_05.ipynb", "eroth"),
        ("eroth/ridge_2027_11_15_final.ipynb", "eroth"),
        ("eroth/hw_1_2_b.ipynb; bo/hw_3_4_b.ipynb", "eroth bo"),
        ("notes_1_2_b.txt; ana/a.ipynb; bo/a.ipynb", "ana bo"),
        ("de_la_cruz_2/a.ipynb; bo/a.ipynb", "de_la_cruz_2 bo"),
        ("submissions/limaana_101_5001_a.ipynb", "canvas-101"),
        ("team_1_101_5001_a.ipynb; team_2_104_5002_a.ipynb", "canvas-101 canvas-104"),
        ("team_1_LATE_101_5001_a.ipynb; team_2_104_text.html", "canvas-101 canvas-104"),
        ("limaana_101_5001_1_a.ipynb; limaana_102_5002_1_a.ipynb", "canvas-101 canvas-102"),
        ("limaana_101_5001_20270305_a.ipynb", "canvas-101"),
    ],
)
def test_a_download_is_read_as_a_whole(tiny, paths, students):
    assert take(tiny, dict.fromkeys(paths.split("; "), FIRST)).changed == students.split()
    assert sorted(by_student(tiny)) == sorted(students.split())


@pytest.mark.parametrize(
    ("paths", "choices"),
    [
        ("eroth/hw_1_2_b.ipynb", {"canvas": "canvas-1", "plain": "eroth"}),
        ("limaana_101_7_a.ipynb; bo/a.ipynb", {"canvas": "canvas-101", "plain": "bo"}),
        (
            "limaana_101_7_a.ipynb; Bo_3_assignsubmission_file_a.ipynb",
            {"canvas": "canvas-101", "moodle": "bo"},
        ),
    ],
)
def test_an_unclear_download_is_refused_with_the_choices(tiny, tmp_path, paths, choices):
    path = zip_of(tmp_path / "in.zip", dict.fromkeys(paths.split("; "), FIRST))
    with pytest.raises(CourseError, match="several ways") as refusal:
        command(tiny, "collect", "tiny", path)
    assert by_student(tiny) == {}
    for choice, student in choices.items():
        assert f"--lms {choice}" in str(refusal.value)
        command(tiny, "collect", "tiny", path, "--lms", choice)
        assert student in by_student(tiny)
    with pytest.raises(CourseError, match="(?s)no LMS 'nowhere'.*--lms ilias"):
        command(tiny, "collect", "tiny", path, "--lms", "nowhere")


def test_a_known_students_folder_is_theirs_under_any_of_their_ids(tiny):
    take(tiny, entries("Canvas", 101, {"a.ipynb": FIRST}))
    assert take(tiny, {"canvas-101/hw_1_2_b.ipynb": SECOND}).changed == ["canvas-101"]
    assert take(tiny, {"101/a.ipynb": work(why="Third.")}).changed == ["canvas-101"]


def test_the_roster_settles_which_of_canvas_s_numbers_is_the_students(tiny):
    files = {"lab_301_101_5001_a.ipynb": FIRST, "lab_302_104_5002_a.ipynb": SECOND}
    with pytest.raises(CourseError, match="either 301 or 101 .* --roster"):
        take(tiny, files)
    outcome = take(tiny, files, roster=SAMPLES / "canvas.csv")
    assert outcome.changed == ["canvas-101", "canvas-104"]
    assert "'lab_301'" in outcome.advice[0] and "--groups" in outcome.advice[0]


@pytest.mark.parametrize("lms", SYSTEMS)
def test_the_readmes_collect_line_works_with_each_lms(tiny, tmp_path, lms):
    download = zip_of(tmp_path / "in.zip", entries(lms, 103, {"a.ipynb": FIRST}))
    said = command(tiny, "collect", "tiny", download, "--roster", SAMPLES / f"{lms.lower()}.csv")
    assert f"{lms}: 1 new" in said
    assert ("José O'Neil", "not yet marked") in exported(tiny).values()


def test_brightspaces_roster_may_have_no_names(tiny, tmp_path):
    roster = write(tmp_path / "lms.csv", "Username,End-of-Line Indicator\n#joneil,#\n")
    outcome = take(tiny, entries("Brightspace", 103, {"a.ipynb": FIRST}), roster=roster)
    assert outcome.changed == ["brightspace-103"] and "No name or id" in outcome.advice[0]


def gradescope(metadata=METADATA):
    files = {f"submission_{number}/a.ipynb": FIRST for number in (71, 72, 73)}
    files["submission_metadata.yml"] = metadata
    return {f"assignment_9_export/{name}": content for name, content in files.items()}


def test_gradescope_gives_names_times_and_groups(tiny):
    set_deadlines(tiny, 'timezone = "America/Chicago"\ndue.tiny = 2027-03-05 17:00:00')
    outcome = take(tiny, gradescope())
    assert [file for file, _ in outcome.remarks] == ["assignment_9_export/submission_73/a.ipynb"]
    assert exported(tiny) == {
        "droy@example.edu": ("Dev Roy", "not yet marked"),
        "joneil@example.edu": ("José O'Neil", "not yet marked"),
        "mwu@example.edu": ("Mei Wu", "not yet marked"),
    }
    assert [int(one.lateness.seconds) for one in by_student(tiny).values()] == [0, 1800]
    said = left_out(tiny, (SAMPLES / "canvas.csv").read_text("utf-8").replace("O'Neil", "Neil"))
    assert "José Neil not yet marked" in said  # by the id 00503
    assert take(tiny, gradescope()).changed == []


def test_a_gradescope_groups_work_replaces_what_a_member_sent_alone(tiny):
    take(tiny, gradescope(METADATA.replace('  - {":name": Dev', "#")))
    take(tiny, gradescope() | {"assignment_9_export/submission_72/a.ipynb": SECOND})
    command(tiny, "export", "tiny", "--to", "all.csv", "--feedback", "back.zip")
    shutil.unpack_archive(tiny.course.root / "back.zip", tiny.course.root / "back")
    assert not list(tiny.course.root.glob("back/mwu*"))
    assert len(exported(tiny)) == 3


@pytest.mark.parametrize("metadata", ["a: [", "- 1", "submission_71: 3", "\0"])
def test_gradescopes_damaged_metadata_is_named(tiny, metadata):
    with pytest.raises(CourseError, match="submission_metadata.yml is damaged"):
        take(tiny, gradescope(metadata))


def test_gradescopes_folders_alone_name_nobody(tiny):
    with pytest.raises(CourseError, match="lacks submission_metadata.yml"):
        take(tiny, {"submission_1/a.ipynb": FIRST, "submission_2/a.ipynb": FIRST})


@pytest.mark.parametrize(
    ("around", "late"), [("Submissions", "Late Submission"), ("Abgaben", "Verspaetete Abgabe")]
)
def test_ilias_teams_and_late_marks(tiny, around, late):
    set_deadlines(tiny, "percent_per_day = 20\ndue.tiny = 2099-03-05")
    files = {
        "Team 12/Lima_Ana_alima_7/a.ipynb": FIRST,
        "Team 12/Wu_Mei_mwu_8/": "",
        f"Team 13/Roy_Dev_d_roy_9/{late} - a.ipynb": FIRST,
        "Team 14/Berg_Ida_iberg_10/": "",
    }
    outcome = take(tiny, {f"Sheet 1/{around}/{name}": text for name, text in files.items()})
    assert (outcome.changed, outcome.remarks) == (["team-12", "team-13"], [])
    assert [one.lateness.undecided for one in by_student(tiny).values()] == [False, True]
    assert exported(tiny) == {
        "Lima_Ana_alima_7": ("Ana Lima", "not yet marked"),
        "Roy_Dev_d_roy_9": ("Dev Roy", "not yet marked"),
        "Wu_Mei_mwu_8": ("Mei Wu", "not yet marked"),
    }


def test_a_late_document_on_ilias_does_not_make_the_work_late(tiny):
    set_deadlines(tiny, "percent_per_day = 20\ndue.tiny = 2099-03-05")
    files = {"Late Submission - notes.pdf": b"%PDF", "a.ipynb": FIRST}
    take(tiny, {f"Submissions/Lima_Ana_alima_7/{name}": text for name, text in files.items()})
    assert not by_student(tiny)["Lima_Ana_alima_7"].lateness.undecided


@pytest.mark.parametrize("status", ["Draft (not submitted)", "Entwurf (nicht abgegeben)"])
def test_a_moodle_draft_counts_only_when_asked(tiny, tmp_path, status):
    text = WORKSHEET.replace("mwu@example.edu,Submitted for grading", f"mwu@example.edu,{status}")
    roster = write(tmp_path / "worksheet.csv", text)
    download = [entries("Moodle", number, {"a.ipynb": FIRST}) for number in (103, 104)]
    outcome = take(tiny, *download, roster=roster)
    assert outcome.changed == ["jose-oneil"] and "--drafts" in dict(outcome.remarks)["Mei Wu"]
    assert by_student(tiny)["mei-wu"].state == "missing"
    assert take(tiny, *download, roster=roster, drafts=True).changed == ["mei-wu"]
    assert "Mei Wu draft" in left_out(tiny, text)
    assert "Mei Wu not yet marked" in left_out(tiny, text, "--drafts")


def test_a_worksheet_may_have_its_columns_moved_and_a_total_added(tiny, tmp_path):
    rows = "Total,,,,\nParticipant 104,Mei Wu,,-,Draft (not submitted)"
    text = f"Identifier,Full name,Grade,Last modified (submission),Status\n{rows}"
    download = entries("Moodle", 104, {"a.ipynb": FIRST})
    assert take(tiny, download, roster=write(tmp_path / "lms.csv", text)).changed == []
    assert list(by_student(tiny)) == ["mei-wu"]


@pytest.mark.parametrize("name", ["Default group", "Standardgruppe_0", "Default group-Bo Li_5"])
def test_moodles_default_group_is_no_student(tiny, name):
    files = {f"{name}_assignsubmission_file/a.ipynb": FIRST}
    outcome = take(tiny, files, {"Team Red_12_assignsubmission_file/a.ipynb": FIRST})
    assert "in no group" in outcome.remarks[0][1]
    assert list(by_student(tiny)) == ["team-red"]


def test_a_moodle_group_and_a_member_with_its_number_stay_two(tiny, tmp_path):
    text = WORKSHEET.replace("Status", "Group").replace("Submitted for grading", "Team Red")
    roster = write(tmp_path / "worksheet.csv", text)
    files = {"Team Red_104_assignsubmission_file/a.ipynb": FIRST}
    take(tiny, files, roster=roster)
    first = exported(tiny)
    assert take(tiny, files, roster=roster).unchanged == ["team-red"]
    assert take(tiny, files).unchanged == ["team-red"]
    assert exported(tiny) == first and first["mei-wu"] == ("Mei Wu", "not yet marked")


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_git_stages_nothing_about_a_student(tiny):
    root = tiny.course.root
    shutil.copy(GITIGNORE_TEMPLATE, root / ".gitignore")
    download = zip_of(root / "submissions.zip", entries("Moodle", 104, {"a.ipynb": FIRST}))
    for folder in ("submissions", "Week 1-77"):
        shutil.unpack_archive(download, root / folder)
    command(tiny, "collect", "tiny", "submissions", "--roster", write(root / "lms.csv", WORKSHEET))
    command(tiny, "deadlines", "tiny", write(root / "late.txt", "student,extension\nmei-wu,2"))
    command(tiny, "export", "tiny", "--to", "grades/week.csv", "--feedback", "back/feedback.zip")
    command(tiny, "export", "--to", "term.tsv")
    for arguments in (["init"], ["add", "--all"], ["ls-files"]):
        git = subprocess.run(["git", *arguments], cwd=root, capture_output=True, check=True)
    staged = {name.partition("/")[0] for name in git.stdout.decode().splitlines()}
    assert {"source"} <= staged <= {".gitignore", "nbgrader_config.py", "source", "helpers"}
