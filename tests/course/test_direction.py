from course.text.syntax import imported_modules
from tests.courses import ROOT

STAGES = [
    "release",
    "site",
    "collect",
    "rebuild",
    "run",
    "judge",
    "grade",
    "feedback",
    "review",
    "export",
]
ORDER = [*STAGES, "update", "adopt", "gradescope", "cli", "doors", "__main__"]
RANKS = {name: rank for rank, name in enumerate(ORDER)}


def test_no_stage_imports_a_later_one_or_the_lesson():
    backwards = []
    for path in (ROOT / "course").rglob("*.py"):
        own = RANKS.get(path.relative_to(ROOT / "course").parts[0].removesuffix(".py"), -1)
        for module in imported_modules(path.read_text("utf-8")):
            package, part, *_ = f"{module}.".split(".")
            if package == "helpers" or (package == "course" and RANKS.get(part, -1) > own):
                backwards.append((path.name, module))
    assert backwards == []


def test_the_export_does_not_collect_and_no_lms_knows_what_is_stored():
    allowed = {"lms": {"lms", "model"}, "export": {"export", "feedback"}}
    for package, stages in allowed.items():
        for path in (ROOT / "course" / package).glob("*.py"):
            modules = imported_modules(path.read_text("utf-8"))
            parts = {name.split(".")[1] for name in modules if name.startswith("course.")}
            assert (parts if package == "lms" else parts & {*STAGES}) <= stages, path
