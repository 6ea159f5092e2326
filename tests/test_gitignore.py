"""What git sees of the repository, and of a course folder."""

import re
import shutil
import subprocess
import tarfile
import tomllib

import pytest

from course.update.template import GITIGNORE_TEMPLATE
from tests.courses import ROOT, make_course, run, write
from tests.downloads import SYSTEMS, command, entries, work, zip_of

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")
in_a_checkout = pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")
EXTENSION = "student,extension\nmei-wu,2"


def git(folder, *arguments):
    line = ["git", *arguments]
    return subprocess.run(line, cwd=folder, check=True, capture_output=True, text=True).stdout


def add_everything(folder):
    """Returns the paths that git holds after `git add --all`."""
    git(folder, "init")
    git(folder, "add", "--all")
    return set(git(folder, "ls-files").splitlines())


def course(folder, *arguments):
    finished = run(folder, "course", *arguments, input="")
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


def assert_git_sees_only_the_lesson(folder):
    write(folder / "notes on Mei Wu", "")
    seen = add_everything(folder)
    assert "nbgrader_config.py" in seen
    assert not seen & {"notes on Mei Wu", "course.toml"}


@pytest.fixture
def clone(tmp_path):
    """A tiny course that is laid out as a clone of the repository is."""
    tiny = make_course(tmp_path / "clone")
    root = tiny.course.root
    shutil.copy(ROOT / ".gitignore", root)
    write(root / "course/cli/__init__.py", "")
    write(root / GITIGNORE_TEMPLATE.relative_to(ROOT), GITIGNORE_TEMPLATE.read_bytes())
    add_everything(root)
    return tiny


def test_the_repository_sees_a_contributors_new_files(clone):
    root = clone.course.root
    new = {"NOTICE.txt", "tools/check.py", ".github/CODEOWNERS", "source/new/new.ipynb"}
    new |= {"course/site/new.py", "course/feedback/new.html", "tests/stored/new.tar.xz"}
    for path in new:
        write(root / path, "")
    assert new <= add_everything(root)


@in_a_checkout
def test_the_repository_ignores_none_of_its_own_files():
    assert git(ROOT, "ls-files", "--cached", "--ignored", "--exclude-from=.gitignore") == ""


@in_a_checkout
def test_the_settings_that_git_holds_have_no_extension():
    settings = tomllib.loads(git(ROOT, "show", ":course.toml"))
    assert settings["deadlines"]["extensions"] == {}


def test_the_repository_sees_nothing_of_a_class(clone):
    root = clone.course.root
    command(clone, "release")
    before = add_everything(root)
    for lms in SYSTEMS:
        files = {"sums.ipynb": work(), "essay.pdf": "Mei Wu"}
        download = zip_of(root / f"{lms}.zip", entries(lms, 104, files))
        shutil.unpack_archive(download, root / lms)
    write(root / "ILIAS/Wu_Mei_mwu_104/essay.pdf", "")
    write(root / "Gradescope/submission_5001/essay.pdf", "")
    write(root / "Gradescope/submission_metadata.yml", "")
    command(clone, "collect", "tiny", "Moodle.zip")
    command(clone, "deadlines", "tiny", write(root / "late.csv", EXTENSION))
    command(clone, "grade", "tiny")
    command(clone, "export", "tiny", "--to", "grades/week.csv", "--feedback", "back/feedback.zip")
    command(clone, "export", "--to", "term.tsv")
    settings = (root / "course.toml").read_text()
    write(root / "course.toml", re.sub(r"assignments = .*", 'assignments = ["tiny"]', settings))
    command(clone, "site")
    assert add_everything(root) == before


def test_the_manuals_lines_hide_any_download_and_the_extensions_in_a_clone(clone):
    root = clone.course.root
    before = git(root, "write-tree")
    manual = (ROOT / "docs/instructors.md").read_text("utf-8")
    lines = re.search(r"## Teach from a clone.*?```sh(.*?)```", manual, re.DOTALL)[1]
    subprocess.run(["sh", "-e", "-c", lines], cwd=root, check=True)
    download = zip_of(root / "work.bin", entries("Moodle", 104, {"sums.ipynb": work()}))
    shutil.unpack_archive(download, root / "Week 1", "zip")
    write(root / "by hand/mei-wu/essay.txt", "Mei Wu")
    command(clone, "collect", "tiny", "Week 1")
    command(clone, "deadlines", "tiny", write(root / "late.txt", EXTENSION))
    assert "mei-wu" in (root / "course.toml").read_text()
    add_everything(root)
    assert git(root, "write-tree") == before


@pytest.mark.parametrize("options", [[], ["--empty"], ["--from", "clone"]])
def test_a_new_course_folder_lets_only_the_lesson_in(clone, tmp_path, options):
    course(tmp_path, "init", "new", *options)
    assert_git_sees_only_the_lesson(tmp_path / "new")
    assert "up to date" in course(tmp_path / "new", "update")


@pytest.mark.parametrize("version", ["0.2.0", "0.3.0"])
def test_an_updated_course_folder_lets_only_the_lesson_in(tmp_path, version):
    with tarfile.open(ROOT / f"tests/stored/course-folder-{version}.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    course(tmp_path, "update")
    assert_git_sees_only_the_lesson(tmp_path)


def test_an_update_leaves_a_clones_gitignore_alone(clone):
    assert "up to date" in command(clone, "update")
    assert (clone.course.root / ".gitignore").read_bytes() == (ROOT / ".gitignore").read_bytes()
