"""A zip or folder is read safely, whatever it holds."""

from zipfile import ZipFile, ZipInfo

import pytest

from course.collect.batch import collect
from course.lms import archive
from course.model.errors import CourseError
from tests.course.collect.collected import everything, in_view, names, packed
from tests.courses import write
from tests.downloads import take, work, zip_of

FIRST = work(why="First thoughts.")
SECOND = work(why="Second thoughts.")


def test_nothing_lands_outside_submitted_and_the_rest_is_listed(tiny, tmp_path):
    strays = ["../evil.ipynb", f"{tmp_path}/evil.ipynb", "ana/../../evil.ipynb", "notes.txt"]
    own = packed({"../../../../evil.ipynb": FIRST})
    path = zip_of(
        tmp_path / "in.zip", dict.fromkeys(strays, FIRST), {"ana/a.ipynb": FIRST, "bo/b.zip": own}
    )
    with ZipFile(path, "a") as download:
        link = ZipInfo("cy/sums.ipynb")
        link.external_attr = 0o120777 << 16
        download.writestr(link, "../../../source/tiny/sums.ipynb")
    before = everything(tmp_path)
    listed = {name for name, _ in collect(tiny, path).remarks}
    assert listed >= {*strays, "bo/b.zip", "cy/sums.ipynb"}
    new = {p for p in everything(tmp_path).keys() - before.keys() if p.name != ".course.lock"}
    assert {p.relative_to(tiny.course.root / "submitted").parts[0] for p in new} == {"ana", "bo"}


def test_a_link_in_a_folder_is_not_followed(tiny, tmp_path):
    write(tmp_path / "in/ana/a.ipynb", FIRST.decode())
    (tmp_path / "in/ana/b.ipynb").symlink_to(tiny.notebooks[0].path)
    (tmp_path / "in/ana/more").symlink_to(tiny.course.source("tiny"))
    assert len(collect(tiny, tmp_path / "in").remarks) == 2
    assert in_view(tiny, "ana") == {"sums.ipynb": FIRST}


@pytest.mark.parametrize("files", [{"a/big": bytes(2**20 + 1)}, {f"a/{n}": "" for n in range(4)}])
def test_a_download_past_the_limits_is_refused_before_anything_is_written(tiny, monkeypatch, files):
    monkeypatch.setattr(archive, "DOWNLOAD_LIMITS", archive.ArchiveLimits(3, 1))
    with pytest.raises(CourseError, match="past the limit of 3 files or 1 MB"):
        take(tiny, files)
    assert not (tiny.course.root / "submitted").exists()


def test_what_is_no_download_is_named(tiny, tmp_path):
    cut = tmp_path / "cut.zip"
    cut.write_bytes(packed({"ana/a.ipynb": FIRST})[:-30])
    clash = {"ana_2027_3_hw.ipynb": FIRST, "bo_2027_3_hw.ipynb": SECOND}
    for path, cause in [
        (cut, "not a whole zip"),
        (tmp_path / "gone.zip", "There is no zip or folder"),
        (zip_of(tmp_path / "empty.zip"), "holds no submissions"),
        (zip_of(tmp_path / "flat.zip", {"a.ipynb": FIRST}), "holds no submissions"),
        (zip_of(tmp_path / "clash.zip", clash), "both have the id 2027"),
        (tiny.course.root, "outside submitted/"),
    ]:
        with pytest.raises(CourseError, match=cause):
            collect(tiny, path)


def test_names_that_are_utf8_without_saying_so(tiny, tmp_path):
    path = zip_of(tmp_path / "in.zip", {"josXX_7_9_a.ipynb": FIRST})
    path.write_bytes(path.read_bytes().replace(b"josXX", "josé".encode()))
    collect(tiny, path)
    assert names(tiny) == {"canvas-7": "josé"}


@pytest.mark.parametrize(
    ("usual", "dotted"),
    [
        ("Wu_Mei_mwu_8/", "._Sukarno_sukarno_18/"),
        ("Wu_Mei_mwu_8/", ".._Sukarno_sukarno_18/"),
        ("Mei Wu_8_assignsubmission_file/", ". Sukarno_18_assignsubmission_file/"),
        ("Mei Wu_8_assignsubmission_file_", ". Sukarno_18_assignsubmission_file_"),
    ],
)
@pytest.mark.parametrize("is_zipped", [True, False])
def test_a_name_that_begins_with_a_dot_is_not_clutter(tiny, tmp_path, usual, dotted, is_zipped):
    files = {f"{usual}a.ipynb": FIRST, f"{dotted}a.ipynb": SECOND}
    clutter = [f"._{usual.rstrip('/')}", f"__MACOSX/{dotted}a.ipynb", ".ipynb_checkpoints/a.ipynb"]
    files |= dict.fromkeys(clutter, b"x")
    if is_zipped:
        outcome = take(tiny, files)
    else:
        for name, content in files.items():
            write(tmp_path / "download" / name, content)
        outcome = collect(tiny, tmp_path / "download")
    assert outcome.remarks == []
    [student] = [student for student in outcome.changed if "sukarno" in student]
    assert (tiny.course.submitted(student, "tiny") / "sums.ipynb").read_bytes() == SECOND
    assert len(outcome.changed) == 2


def test_a_folder_in_submitted_is_no_download_even_if_submitted_is_a_link(tiny, tmp_path):
    elsewhere = tmp_path / "other-disk"
    elsewhere.mkdir()
    submitted = tiny.course.root / "submitted"
    submitted.symlink_to(elsewhere)
    collect(tiny, zip_of(tmp_path / "in.zip", {"ana/a.ipynb": FIRST}))
    with pytest.raises(CourseError, match="outside submitted/"):
        collect(tiny, submitted / "ana")
    assert tiny.course.submitters(tiny.name) == ["ana"]
