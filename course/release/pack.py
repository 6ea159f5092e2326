"""Works out a `Pack`: the modules that a set-up cell carries to students, and the text of each.

The *set-up cell* of a released notebook has a zip of modules in its text, so that the notebook
needs no other file. A *public* module goes in whole. A *staff-only* one sets `STAFF_ONLY` or holds
an *answer*, which here is the author's right or wrong answer to an exercise. Students get only the
values that the set-up cell imports from it, and never its code.

A *spec* is the data that an exercise's self-check needs. `with_notebook_facts` adds what only the
release knows: the test's points and position, the time limit, and the released code above it.

`RECORDER` lists the files on which a release depends, so that a change to one outdates the cache.
"""

import ast
import importlib
import importlib.util
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from course.exercises.declaration import holds_answers, in_authors_words, modules_with_answers
from course.exercises.grading import SpecsByKey
from course.exercises.spec import Spec
from course.model.assignment import Assignment
from course.model.declared_cells import self_checks_module
from course.model.errors import CourseError
from course.model.folder import Course
from course.model.modules import PACKAGE, Module, course_modules_imported, own_module, with_parents
from course.model.named_mistakes import NamedMistake
from course.model.notebook import SELF_CHECK, Cell, Notebook
from course.model.recorder import RECORDER
from course.release.data_module import data_module, stored_self_checks
from course.release.notebook_exercises import exercise_of
from course.release.self_checks import cell_that_checks, checked_specs, with_notebook_facts
from course.release.teaching import can_recognise, with_named_mistakes
from course.text.syntax import bound_names, import_targets, imported_modules, nodes_of

DECLARING_PACKAGE = f"{PACKAGE}.exercises"


def _is_part_of_grader(module_name: str) -> bool:
    """Says whether the module belongs to this package, and not to the course's author."""
    top_level_name, _, _ = module_name.partition(".")
    return top_level_name == PACKAGE


@cache  # a package is checked again for each module below it
def _require_python(source: str) -> None:
    """Raises SyntaxError or ValueError if the text cannot be parsed."""
    ast.parse(source)


def _read_source(module: Module) -> str:
    """Returns the module's text. Raises CourseError if Python could not import it."""
    RECORDER.note_file(module.path)  # the release depends on it even if it is never imported
    try:
        source = importlib.util.decode_source(module.path.read_bytes())
        _require_python(source)
    except (SyntaxError, ValueError) as error:
        raise CourseError(f"{module.path} is not Python saved as UTF-8: {error}") from None
    return source


def _docstring_line_numbers(source: str) -> set[int]:
    """Returns the numbers of the lines, from 1, that hold a docstring which can be left out."""
    numbers: set[int] = set()
    for node in ast.walk(ast.parse(source)):
        body = getattr(node, "body", None)
        if not isinstance(body, list) or len(body) == 1:  # a body cannot be left empty
            continue
        for statement in body:
            if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant):
                last_line = statement.end_lineno or statement.lineno
                numbers.update(range(statement.lineno, last_line + 1))
    return numbers


@cache
def without_commentary(source: str) -> str:
    """Returns the code without docstrings, comment lines and empty lines, to save space."""
    docstring_lines = _docstring_line_numbers(source)
    kept = []
    for number, line in enumerate(source.split("\n"), start=1):
        code = line.strip()
        if code and not code.startswith("#") and number not in docstring_lines:
            kept.append(f"{line}\n")
    return "".join(kept)


def _is_staff_only(root: Path, name: str) -> bool:
    """Says whether the module, or a package above it, sets `STAFF_ONLY` or holds an answer.

    An answer is found among a module's objects, and so only once the module has been imported.
    """
    for candidate in with_parents(name):
        module = own_module(root, candidate)
        if module is None:
            folder = root.joinpath(*candidate.split("."))
            if folder.is_dir():
                # The file is absent, but one that is added later could set `STAFF_ONLY`.
                RECORDER.note_file(folder / "__init__.py")
            continue
        if not _is_part_of_grader(candidate) and holds_answers(candidate):
            return True
        if "STAFF_ONLY" in bound_names(_read_source(module)):
            return True
    return False


def try_import(name: str) -> str:
    """Imports a module, and returns the text of any error, or else "".

    After that, `holds_answers` can tell whether the module has an answer in it.
    """
    try:
        importlib.import_module(name)
    except (Exception, SystemExit) as error:  # the author's modules may raise anything
        return in_authors_words(error)
    return ""


@cache
def load_declarations(assignment: Assignment) -> None:
    """Loads the modules that declare the assignment's exercises, so that answers can be seen.

    Those are what its self-checks import, and any other module that imports `course.exercises`. The
    rest may take seconds to load, so only a release does that, in `Pack.faults_once_loaded`.
    """
    for notebook in assignment.notebooks:
        for cell in notebook.cells:
            if SELF_CHECK in cell.tags:
                for name in imported_modules(cell.source):
                    try_import(name)
    for module in course_modules_imported(assignment):
        if DECLARING_PACKAGE in module.imports():
            error = try_import(module.name)
            if error:
                modules_with_answers.add(module.name)  # it may hold one, so it stays with staff


@dataclass
class Pack:
    """Collects the files that a set-up cell carries. The course folder must be on `sys.path`."""

    root: Path  # of the course
    cells: Sequence[Cell]  # of the notebooks whose self-checks it holds
    seconds: float  # the time limit of a self-check
    named_mistakes: dict[Cell, list[NamedMistake]]  # those that TAs have named, by their test

    # The methods fill these in.
    files: dict[str, str] = field(default_factory=dict)  # by path inside the pack
    specs: list[Spec] = field(default_factory=list)  # of the self-checks
    taught: set[str] = field(default_factory=set)  # ids of named mistakes that self-checks got
    public_modules: set[str] = field(default_factory=set)
    names_without_file: set[str] = field(default_factory=set)  # such as libraries and functions
    staff_values: dict[str, dict[str, object]] = field(default_factory=dict)  # by module and name

    def add_imports_of(self, set_up_source: str) -> None:
        """Adds what a set-up cell imports. Raises CourseError for what cannot go to students."""
        for node in nodes_of(set_up_source):
            if isinstance(node, ast.ImportFrom) and node.module:
                module = own_module(self.root, node.module)
                if module and _is_staff_only(self.root, module.name):
                    self._add_staff_values(module, [alias.name for alias in node.names])
                    continue
            self._add_public_modules(import_targets(node), importer="The set-up cell")

    def add_exercises_of(self, notebook: Notebook) -> None:
        """Adds the self-checks of the exercises that a notebook declares itself, if it has any."""
        specs = []
        for cell in notebook.cells:
            if cell.declares:
                spec = self._add_named_mistakes(exercise_of(cell).exercise.spec, cell)
                specs.append(with_notebook_facts(spec, cell, notebook.cells, self.seconds))
        if not specs:
            return
        self.specs += specs
        stored = stored_self_checks(specs)
        self.files[f"{self_checks_module(notebook)}.py"] = stored.text
        self._add_public_modules(stored.imports, importer=f"An exercise of {notebook.path.name}")

    def faults_once_loaded(self) -> list[str]:
        """Loads every public module, and returns a fault for each that fails or holds an answer."""
        if not self.public_modules:
            return []
        # A module may hold the answer to another week's exercise.
        course = Course(self.root)
        for assignment_name in course.assignments():
            with suppress(CourseError):
                load_declarations(Assignment.load(course, assignment_name))

        faults = []
        for name in sorted(self.public_modules):
            error = try_import(name)
            if error:
                faults.append(f"The set-up cell carries `{name}`, which cannot be loaded: {error}")
        for name in sorted(self.public_modules):
            if _is_staff_only(self.root, name):
                faults.append(
                    f"`{name}` holds an answer, and the set-up cell would carry it to students. "
                    "Set `STAFF_ONLY = True` in it."
                )
        return faults

    def _add_public_modules(self, names: Iterable[str], importer: str) -> None:
        """Adds the course's modules among these dotted names, and all that they import in turn.

        Raises CourseError if one is staff-only. The message calls what imports them `importer`.
        """
        for name in names:
            if name in self.public_modules or name in self.names_without_file:
                continue
            module = own_module(self.root, name)
            if module is None:
                self.names_without_file.add(name)
                continue
            if _is_staff_only(self.root, name):
                raise CourseError(f"{importer} imports `{name}`, which is staff-only.")
            self.public_modules.add(name)
            source = _read_source(module)
            if _is_part_of_grader(name):  # an author's modules are there to be read
                source = without_commentary(source)
            self._add_file(module, source)
            self._add_public_modules(module.imports(), importer=f"The public module `{name}`")

    def _add_staff_values(self, module: Module, names: list[str]) -> None:
        """Adds a stand-in for a staff-only module, which holds only these of its values."""
        _read_source(module)  # its message is clearer than the import's
        loaded = importlib.import_module(module.name)
        values = self.staff_values.setdefault(module.name, {})  # with those of earlier imports
        for name in names:
            values[name] = getattr(loaded, name)
        released = {name: self._as_released(value) for name, value in values.items()}
        stand_in = data_module(module.name, released)
        self._add_file(module, stand_in.text)
        self._add_public_modules(stand_in.imports, importer=f"What students get of `{module.name}`")

    def _as_released(self, value: object) -> object:
        """Returns a value as students get it.

        Only a dict that maps exercises' keys to their specs is changed. It keeps those that the
        notebooks check, each `with_notebook_facts` and with the mistakes that TAs have named.
        All of its specs, checked or not, are also added to `self.specs`.
        """
        if isinstance(value, SpecsByKey):
            value = dict(value)
        if not isinstance(value, dict) or not value:
            return value
        if not all(isinstance(item, Spec) for item in value.values()):
            return value
        self.specs += value.values()
        specs = checked_specs(value, self.cells, self.seconds)
        for key, spec in specs.items():
            test = cell_that_checks(key, self.cells)
            if test:
                specs[key] = self._add_named_mistakes(spec, test)
        return specs

    def _add_named_mistakes(self, spec: Spec, test: Cell) -> Spec:
        """Returns the spec with those of the test's named mistakes that it can recognise."""
        named = self.named_mistakes.get(test, [])
        recognised = [mistake for mistake in named if can_recognise(spec, mistake)]
        self.taught.update(mistake.id for mistake in recognised)
        return with_named_mistakes(spec, recognised)

    def _add_file(self, module: Module, text: str) -> None:
        """Adds a module with this text, and the packages above it."""
        stem = module.name.replace(".", "/")
        is_package = module.package == module.name
        path = f"{stem}/__init__.py" if is_package else f"{stem}.py"
        self.files[path] = text
        for package in with_parents(module.name)[:-1]:
            # The import needs the file, so one that may not go out is left empty.
            folder = package.replace(".", "/")
            self.files.setdefault(f"{folder}/__init__.py", "")
            if not _is_part_of_grader(package) and not _is_staff_only(self.root, package):
                self._add_public_modules([package], importer=f"The public module `{module.name}`")
