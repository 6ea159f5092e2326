"""The set-up cell, and the modules that it carries."""

import importlib
import subprocess
import sys

import pytest

from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.folder import Course
from course.model.notebook import SET_UP, read_json
from course.release.audit import audit
from course.release.handout import make_handout
from course.release.set_up import packed_files
from tests.courses import ROOT, answer, cell, make_course, write

AREA = "def area(width, height):\n    return abs(width) * abs(height) * scale_factor"
MODULES = {
    "__init__": "",
    "base": 'TABLE = {"a": 1}\nTABLE["b"] = 2',
    "show": "from . import base\n\n\ndef show():\n    return base.TABLE  # as it is now",
    "staff": "from kit.show import show\nSTAFF_ONLY = True\nDATA = [sum([40, 2]), show]\n"
    "def f(): pass",
    "leaky": "def draw():\n    from .staff import DATA",
    "declares": "from course.exercises import Exercise",
    "answer": AREA,
}


@pytest.fixture
def root(tmp_path, monkeypatch):
    for name, source in MODULES.items():
        write(tmp_path / f"kit/{name}.py", source)
    (tmp_path / "kit/latin.py").write_bytes("name = 'Zoë'".encode("latin-1"))
    monkeypatch.syspath_prepend(tmp_path)
    importlib.invalidate_caches()
    yield tmp_path
    for name in [name for name in sys.modules if name.partition(".")[0] == "kit"]:
        del sys.modules[name]


def handout(root, source, *more):
    tiny = make_course(root, [cell("first", source, tags=[SET_UP]), *more])
    return tiny, make_handout(tiny, tiny.notebooks[0])


def test_modules_arrive_whole_with_their_source_and_ahead_of_namesakes(root):
    source = "import kit.show as k\nfrom kit.staff import DATA as D"
    text = handout(root, source)[1].texts["first"]
    assert "sum(" not in "".join(packed_files(text).values())
    write(root / "student/kit.py", "")
    told = "import inspect\nprint(k.show(), D[0], D[1] is k.show, inspect.getsource(k.show))"
    script = "\n".join(["import kit", text, text, told])
    said = subprocess.check_output([sys.executable, "-c", script], cwd=root / "student", text=True)
    assert said.startswith("{'a': 1, 'b': 2} 42 True def show()") and "# as it is now" in said


@pytest.mark.parametrize(
    ("source", "fault"),
    [
        ("from kit.staff import f", "not plain data"),
        ("from kit.staff import missing", "missing"),
        ("import kit.staff as s", "staff-only"),
        ("from kit import staff", "staff-only"),
        ("import kit.declares", "staff-only"),
        ("from kit.leaky import draw", "`kit.leaky` imports `kit.staff`, which is staff-only"),
        ("from kit.latin import name", "latin.py is not Python saved as UTF-8"),
    ],
)
def test_what_cannot_be_packed_is_refused(root, source, fault):
    with pytest.raises(CourseError, match=f"cell 'first'.*{fault}"):
        handout(root, source)


def test_statements_that_share_a_line_are_each_released_once(root):
    source = "import sys; sys.path.insert(0, '../..')\nimport kit.base; n = 1\nn += 1; print(n)"
    text = handout(root, source)[1].texts["first"]
    assert text.endswith("del sys.modules[_name]\nimport kit.base\nn = 1\nn += 1\nprint(n)")


def test_the_audit_looks_inside_the_pack(root):
    tiny, made = handout(root, "import kit.answer", answer("a", AREA))
    assert "kit/answer.py, inside the set-up cell" in next(iter(audit(tiny, [made])))


@pytest.mark.parametrize("name", Course(ROOT).assignments())
def test_the_lessons_set_up_cells_are_short(name):
    """tests/lesson/test_release.py shows that release/ is what the source gives."""
    for notebook in Assignment.load(Course(ROOT), name).notebooks:
        cells = read_json(Course(ROOT).release(name) / notebook.path.name)["cells"]
        (set_up,) = (raw for raw in cells if SET_UP in raw["metadata"].get("tags", []))
        text = "".join(set_up["source"])
        assert text.count("\n") <= 20
        packed = packed_files(text)
        ours = {path.split("/")[1] for path in packed if path.startswith("course/")}
        assert ours == {"__init__.py", "encoding.py", "exercises", "explorers", "text"}
        assert "course/exercises/recording.py" not in packed
