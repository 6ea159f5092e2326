"""Imports go one way. Those inside a function or under TYPE_CHECKING count too."""

import ast
from graphlib import TopologicalSorter

import pytest

from tests.courses import ROOT

STORAGE = ["format_numbers", "text", "encoding", "records", "model", "store"]
SHARED = ["exercises", "explorers", "lms", "roster", "namesakes", "wrong_answers"]
STAGES = [
    *("release", "site", "collect", "rebuild", "run"),
    *("judge", "grade", "feedback", "review", "export"),
]
COMMANDS = ["update", "adopt", "gradescope", "cli", "doors", "__main__"]
ORDER = ["__init__", *STORAGE, *SHARED, *STAGES, *COMMANDS]


def names_imported(path, modules):
    """`from a import b` takes the module `a.b` if there is one, and else takes from `a`."""
    for node in ast.walk(ast.parse((ROOT / path).read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            for alias in node.names:
                whole = f"{node.module}.{alias.name}"
                yield whole if whole in modules else node.module


@pytest.fixture(scope="module")
def imports():
    """For each file of `course`, the files of `course` and `helpers` that it imports."""
    paths = {}
    for path in [*ROOT.glob("course/**/*.py"), *ROOT.glob("helpers/**/*.py")]:
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        paths[module.removesuffix(".__init__")] = path.relative_to(ROOT)
    found = {}
    for path in paths.values():
        if path.parts[0] == "course":
            names = names_imported(path, paths)
            found[path] = {paths[name] for name in names if name in paths}
    return found


def package_of(path):
    return path.parts[1].removesuffix(".py")


def packages_used_by(package, imports):
    files = [path for path in imports if package_of(path) == package]
    return {package_of(other) for path in files for other in imports[path]} - {package}


def test_no_package_imports_a_later_one_or_the_lesson(imports):
    for path, others in imports.items():
        allowed = ORDER[: ORDER.index(package_of(path)) + 1]
        for other in others:
            assert other.parts[0] == "course", f"{path} imports {other}"
            assert package_of(other) in allowed, f"{path} imports {other}"


def test_no_files_import_each_other_in_a_circle(imports):
    assert set(TopologicalSorter(imports).static_order()) == set(imports)


def test_the_export_does_not_collect_and_no_lms_knows_what_is_stored(imports):
    assert packages_used_by("lms", imports) == {"model"}
    assert packages_used_by("export", imports) & set(STAGES) == {"feedback"}
