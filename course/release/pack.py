"""Which modules a set-up cell carries to students, and the text of each."""

import ast
import importlib
import importlib.util
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from course.exercises.declaration import holds_answers, in_authors_words, modules_with_answers
from course.exercises.spec import Spec
from course.model.assignment import Assignment
from course.model.declared_cells import self_checks_module
from course.model.errors import CourseError
from course.model.folder import Course
from course.model.modules import PACKAGE, Module, imported_files, own_module, with_parents
from course.model.named_mistakes import NamedMistake
from course.model.notebook import SELF_CHECK, Cell, Notebook
from course.model.recorder import RECORDER
from course.release.data_module import data_module, stored_self_checks
from course.release.notebook_exercises import exercise_of
from course.release.self_checks import cell_that_checks, completed, completed_all
from course.release.teaching import can_teach, with_named_mistakes
from course.text.syntax import bound_names, import_targets, imported_modules, nodes_of

DECLARING_PACKAGE = f"{PACKAGE}.exercises"


@cache
def require_python(source: str) -> None:
    """Raises what parsing raises. A package is asked about again for each module below it."""
    ast.parse(source)


def source_of(module: Module) -> str:
    """The module's text. Raises CourseError if Python could not import it."""
    RECORDER.note_file(module.path)  # it may be packed, and never run in this process
    try:
        source = importlib.util.decode_source(module.path.read_bytes())
        require_python(source)
    except (SyntaxError, ValueError) as error:
        raise CourseError(f"{module.path} is not Python saved as UTF-8: {error}") from None
    return source


@cache
def without_commentary(source: str) -> str:
    """The code less its docstrings and whole-line comments, which are a quarter of its bulk."""
    lines = source.split("\n")
    for node in ast.walk(ast.parse(source)):
        body = getattr(node, "body", None)
        for statement in body if isinstance(body, list) and len(body) > 1 else ():
            if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant):
                for number in range(statement.lineno - 1, statement.end_lineno or 0):
                    lines[number] = ""
    return "".join(f"{line}\n" for line in lines if line.strip()[:1] not in ("", "#"))


def is_staff_only(root: Path, name: str) -> bool:
    """Says whether the module, or a package above it, is marked so or was seen to hold an answer.

    Only a module that has been loaded can have been seen.
    """
    for parent in with_parents(name):
        module = own_module(root, parent)
        if module is None:
            if (folder := root.joinpath(*parent.split("."))).is_dir():
                RECORDER.note_file(folder / "__init__.py")  # it could come to say so
            continue
        is_ours = parent.partition(".")[0] == PACKAGE
        if not is_ours and holds_answers(parent):
            return True
        if "STAFF_ONLY" in bound_names(source_of(module)):
            return True
    return False


def load_to_look(name: str) -> str:
    """Imports a module, so that any answer in it is seen. Returns the error if that fails."""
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
    cells = [cell for notebook in assignment.notebooks for cell in notebook.cells]
    for cell in cells:
        for name in imported_modules(cell.source) if SELF_CHECK in cell.tags else ():
            load_to_look(name)
    for module in imported_files(assignment):
        if DECLARING_PACKAGE in module.imports() and load_to_look(module.name):
            modules_with_answers.add(module.name)  # what cannot be looked into does not go out


@dataclass
class Pack:
    """Public modules go in whole. Of a staff-only one, students get values and never code."""

    root: Path
    cells: Sequence[Cell]  # those that its self-checks belong to
    seconds: float
    named: dict[Cell, list[NamedMistake]] = field(default_factory=dict)  # by their test
    taught: set[str] = field(default_factory=set)  # the ids of those that a self-check has got
    files: dict[str, str] = field(default_factory=dict)  # by path inside the pack
    seen: set[str] = field(default_factory=set)
    not_modules: set[str] = field(default_factory=set)  # imported names that have no file here
    values: dict[str, dict[str, object]] = field(default_factory=dict)  # by staff-only module
    specs: list[Spec] = field(default_factory=list)  # as declared

    def add_cell(self, source: str) -> None:
        """Adds what a set-up cell imports. The course folder must be on `sys.path`."""
        for node in nodes_of(source):
            name = (node.module or "") if isinstance(node, ast.ImportFrom) else ""
            if (module := own_module(self.root, name)) and is_staff_only(self.root, name):
                assert isinstance(node, ast.ImportFrom)
                self.add_values(module, [alias.name for alias in node.names])
            else:
                self.add_imports(import_targets(node), "The set-up cell")

    def add_imports(self, names: list[str], importer: str) -> None:
        """Adds the own modules among these dotted names, and all that they import in turn."""
        for name in names:
            if name in self.seen or name in self.not_modules:
                continue
            module = own_module(self.root, name)
            if module is None:
                self.not_modules.add(name)
                continue
            if is_staff_only(self.root, name):
                raise CourseError(f"{importer} imports `{name}`, which is staff-only.")
            self.seen.add(name)
            source = source_of(module)
            is_ours = name.partition(".")[0] == PACKAGE  # an author's modules are there to be read
            self.put(module, without_commentary(source) if is_ours else source)
            self.add_imports(list(module.imports()), f"The public module `{name}`")

    def add_values(self, module: Module, names: list[str]) -> None:
        """Adds a stand-in for a staff-only module, which holds only these of its values."""
        source_of(module)
        loaded = importlib.import_module(module.name)
        values = self.values.setdefault(module.name, {})
        values |= {name: getattr(loaded, name) for name in names}
        public = {name: self.as_released(value) for name, value in values.items()}
        written = data_module(module.name, public)
        self.put(module, written.text)
        self.add_imports(written.imports, f"What students get of `{module.name}`")

    def add_exercises_of(self, notebook: Notebook) -> None:
        """Adds the self-checks of the exercises that a notebook declares itself, if it has any."""
        specs = []
        for cell in notebook.cells:
            if cell.declares:
                spec = self.with_names(exercise_of(cell).exercise.spec, cell)
                specs.append(completed(spec, cell, notebook.cells, self.seconds))
        if specs:
            self.specs += specs
            written = stored_self_checks(specs)
            self.files[f"{self_checks_module(notebook)}.py"] = written.text
            self.add_imports(written.imports, f"An exercise of {notebook.path.name}")

    def faults_once_loaded(self) -> list[str]:
        """Loads every module that goes in whole, and names each that then shows an answer."""
        course = Course(self.root)
        for assignment in course.assignments() if self.seen else ():
            with suppress(CourseError):  # a module may hold the answer to another week's exercise
                load_declarations(Assignment.load(course, assignment))
        faults = []
        for name in sorted(self.seen):
            if error := load_to_look(name):
                faults.append(f"The set-up cell carries `{name}`, which cannot be loaded: {error}")
        for name in sorted(self.seen):
            if is_staff_only(self.root, name):
                faults.append(
                    f"`{name}` holds an answer, and the set-up cell would carry it to students. "
                    "Set `STAFF_ONLY = True` in it."
                )
        return faults

    def as_released(self, value: object) -> object:
        """The value, with any self-checks in it completed from the notebook."""
        if isinstance(value, dict) and value and all(isinstance(v, Spec) for v in value.values()):
            self.specs += value.values()
            specs = completed_all(value, self.cells, self.seconds)
            for key, spec in specs.items():
                if cell := cell_that_checks(key, self.cells):
                    specs[key] = self.with_names(spec, cell)
            return specs
        return value

    def with_names(self, spec: Spec, test: Cell) -> Spec:
        """Returns the spec with those of the test's named mistakes that it can recognise."""
        mistakes = [mistake for mistake in self.named.get(test, ()) if can_teach(spec, mistake)]
        self.taught.update(mistake.id for mistake in mistakes)
        return with_named_mistakes(spec, mistakes)

    def put(self, module: Module, text: str) -> None:
        stem = module.name.replace(".", "/")
        self.files[f"{stem}/__init__.py" if module.package == module.name else f"{stem}.py"] = text
        for parent in with_parents(module.name)[:-1]:
            self.files.setdefault(f"{parent.replace('.', '/')}/__init__.py", "")
            if not (parent.partition(".")[0] == PACKAGE or is_staff_only(self.root, parent)):
                self.add_imports([parent], f"The public module `{module.name}`")
