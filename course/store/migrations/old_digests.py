"""Works out the digest of an assignment's tests as older versions of `course` did.

A run of the grader is stored with that digest, and its scores hold while the digest is the same.
These functions spare a class from being graded again only because the digest's recipe has changed.

There were two earlier recipes, which are called the *first* and the *second*.
"""

from course.model.assignment import Assignment
from course.model.digests import (
    cells_that_count,
    changed_limits,
    changed_settings,
    digest,
    file_digest,
)
from course.model.files import files_in
from course.model.modules import course_modules_imported
from course.model.notebook import Role

FIRST_LIMITS = {
    "seconds",
    "memory_mb",
    "output_characters",
    "value_mb",
    "scratch_mb",
    "notebook_mb",
}
# The second recipe covered the demo's class, which no test reads and `course update` replaces.
DEMO_CLASS = "helpers/regularization/simulated_class.toml"
DEMO_CLASS_AS_SHIPPED = "87e1d57a298c0aaaaa079a07367543491120763b471c653daa090b725ededdef"


def first_tests_digest(assignment: Assignment) -> str:
    """Returns what `tests_digest` was before the gradebook's format 2."""
    cells = []
    for notebook in assignment.notebooks:
        for cell in notebook.cells:
            if cell.is_code or cell.role is not Role.GIVEN:
                heading = (notebook.name, cell.name, cell.role.name, cell.points, sorted(cell.tags))
                code = cell.source if cell.is_code else ""
                cells.append((*heading, cell.is_code, code))
    modules = [file_digest(module.path) for module in course_modules_imported(assignment)]
    side_files = [(name, file_digest(path)) for name, path in assignment.side_files.items()]
    limits = assignment.limits.model_dump(include=FIRST_LIMITS)
    return digest([cells, modules, side_files, limits, *changed_settings(assignment)])


def second_tests_digest(assignment: Assignment, before_update: bool = False) -> str:
    """Returns what `tests_digest` was in version 0.3, whose runs do not say which files they read.

    It covered the imported modules, the side files, and the data files in the modules' packages.
    With `before_update`, the demo's class is taken to be the one that came with that version.
    """
    modules = course_modules_imported(assignment)
    files = {module.name: module.path for module in modules}
    files.update(assignment.side_files)

    packages = {module.name.split(".")[0] for module in modules}
    packages.add("helpers")
    for package in sorted(packages):
        folder = assignment.course.root / package
        if not folder.is_dir():
            continue
        for name, path in files_in(folder, follow_links=True).items():
            if path.suffix != ".py" and path.is_file():
                files[f"{package}/{name}"] = path

    digests = {name: file_digest(path) for name, path in files.items()}
    if before_update and DEMO_CLASS in digests:
        digests[DEMO_CLASS] = DEMO_CLASS_AS_SHIPPED
    parts = cells_that_count(assignment)
    parts += digests.items()
    return digest([*parts, changed_limits(assignment), *changed_settings(assignment)])
