"""Says where the modules of version 0.1.0 are now, and rewrites an instructor's imports of them."""

import ast
import json
import re

from course.text.syntax import import_targets, parse_cell
from course.update.merge import notebook_text

# These modules of the lesson have moved within a course folder.
MOVED_LESSON_MODULES = {
    "helpers.exercises.overfitting": "helpers.regularization.exercises.overfitting",
    "helpers.exercises.overfitting_mistakes": (
        "helpers.regularization.exercises.overfitting_mistakes"
    ),
    "helpers.exercises.ridge": "helpers.regularization.exercises.ridge",
    "helpers.exercises.ridge_mistakes": "helpers.regularization.exercises.ridge_mistakes",
    "helpers.figures.accuracy": "helpers.regularization.figures.accuracy",
    "helpers.figures.coin": "helpers.regularization.figures.coin",
    "helpers.figures.gaussian": "helpers.regularization.figures.gaussian",
    "helpers.figures.geometry": "helpers.regularization.figures.geometry",
    "helpers.figures.polynomials": "helpers.regularization.figures.polynomials",
    "helpers.figures.shrinkage": "helpers.regularization.figures.shrinkage",
    "helpers.figures.tradeoff": "helpers.regularization.figures.tradeoff",
    "helpers.figures.valley": "helpers.regularization.figures.valley",
    "helpers.exercises.practice": "helpers.practice.exercises.self_checks",
    "helpers.exercises.practice_coin": "helpers.practice.exercises.coin",
    "helpers.exercises.practice_cv": "helpers.practice.exercises.cross_validation",
    "helpers.exercises.practice_folds": "helpers.practice.exercises.folds",
    "helpers.exercises.practice_lasso": "helpers.practice.exercises.lasso",
    "helpers.exercises.practice_scale": "helpers.practice.exercises.scale",
    "helpers.exercises.practice_variance": "helpers.practice.exercises.variance",
    "helpers.exercises.practice_verdict": "helpers.practice.exercises.model_selection",
    "helpers.exercises.practice_verdict_mistakes": (
        "helpers.practice.exercises.model_selection_mistakes"
    ),
    "helpers.figures.practice_coin": "helpers.practice.figures.coin",
    "helpers.figures.practice_folds": "helpers.practice.figures.folds",
    "helpers.figures.practice_paths": "helpers.practice.figures.paths",
    "helpers.figures.practice_scale": "helpers.practice.figures.scale",
    "helpers.figures.practice_shared": "helpers.practice.figures.shared",
    "helpers.figures.practice_variance": "helpers.practice.figures.variance",
    "helpers.figures.practice_verdict": "helpers.practice.figures.model_selection",
}
# These have left the course folder, and are now part of this package.
MODULES_MOVED_TO_PACKAGE = {
    "helpers.exercises.framework": "course.exercises",
    "helpers.selfcheck": "course.exercises.selfcheck",
    "helpers.explorer": "course.explorers.explorer",
}
MOVED_MODULES = MOVED_LESSON_MODULES | MODULES_MOVED_TO_PACKAGE

# A reader turns what an answer returns into values that can be compared. These three were all in
# `helpers.checking.readers`, and each is given with its new module.
READER_MODULES = {
    "read_model": "helpers.regularization.readers",
    "read_lines": "helpers.regularization.readers",
    "read_folds": "helpers.practice.readers",
}
MOVED_READERS = {
    f"helpers.checking.readers.{name}": f"{module}.{name}"
    for name, module in READER_MODULES.items()
}
MOVED_NAMES = MOVED_MODULES | MOVED_READERS

ANY_MOVED_MODULE = "|".join(re.escape(module) for module in MOVED_MODULES)
MOVED_MODULE_IN_CODE = re.compile(rf"(?<![\w.])({ANY_MOVED_MODULE})\b")
READER_GIVEN_AS_STRING = re.compile(r"""\breader *= *["'](model|lines|folds)["']""")
START_OF_COURSE_IMPORT = re.compile(r"(?m)^(?=(from|import) course\b)")


def path_of_module(module: str) -> str:
    """Returns the path of a module's file in a course folder."""
    return module.replace(".", "/") + ".py"


def package_of_file(path: str) -> str:
    """Returns the dotted name of the package that holds the file with this relative path."""
    folder, _, _ = path.rpartition("/")
    return folder.replace("/", ".")


MOVED_FILES = {
    path_of_module(old): path_of_module(new) for old, new in MOVED_LESSON_MODULES.items()
}
MOVED_FILES["helpers/simulated_class.toml"] = "helpers/regularization/simulated_class.toml"


def rewritten_import(statement: ast.ImportFrom, package: str) -> list[str]:
    """Returns the statement as absolute imports of one name each, or none if it may stay as it is.

    `updated_code` replaces an old dotted name wherever it is spelt out. This is for the imports
    that it would miss, such as `from helpers import selfcheck` and `from .framework import Check`.
    """
    targets = import_targets(statement, package)
    if not targets:
        return []
    module, *dotted_names = targets  # `from a import b` gives "a" and "a.b"
    imports_moved_name = any(name in MOVED_NAMES for name in dotted_names)
    is_relative_to_moved_module = statement.level > 0 and module in MOVED_MODULES
    if not imports_moved_name and not is_relative_to_moved_module:
        return []

    lines = []
    for alias in statement.names:
        old_name = f"{module}.{alias.name}"
        new_name = MOVED_NAMES.get(old_name, old_name)
        new_module, _, name = new_name.rpartition(".")
        line = f"from {new_module} import {name}"
        name_in_code = alias.asname or alias.name
        if name_in_code != name:
            line += f" as {name_in_code}"
        lines.append(line)
    return lines


def with_imports_rewritten(code: str, package: str) -> str:
    """Returns the code with `rewritten_import` applied. Code that does not parse stays as it is."""
    lines = code.split("\n")
    tree, parsed_lines = parse_cell(code)
    if tree is None or parsed_lines != lines:  # the tree's positions would not fit the code
        return code
    statements = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    # The last comes first, so that a replacement does not shift those that are still to be made.
    statements.sort(key=lambda node: (node.lineno, node.col_offset), reverse=True)

    for statement in statements:
        imports = rewritten_import(statement, package)
        if not imports:
            continue
        first = statement.lineno - 1
        last = (statement.end_lineno or statement.lineno) - 1
        # The offsets count bytes.
        text_before = lines[first].encode()[: statement.col_offset].decode()
        text_after = lines[last].encode()[statement.end_col_offset :].decode()
        separator = "; " if text_before.strip() else f"\n{text_before}"
        lines[first : last + 1] = [text_before + separator.join(imports) + text_after]
    return "\n".join(lines)


def with_readers_imported(code: str) -> str:
    """Returns the code with `reader="folds"` turned into `reader=read_folds`, and so on."""
    for kind in sorted(set(READER_GIVEN_AS_STRING.findall(code))):
        reader = f"read_{kind}"
        import_line = f"from {READER_MODULES[reader]} import {reader}\n"
        code = START_OF_COURSE_IMPORT.sub(import_line, code, count=1)
    return READER_GIVEN_AS_STRING.sub(r"reader=read_\1", code)


def updated_code(code: str, package: str = "") -> str:
    """Returns the code, importing from the new places. Its relative imports start at `package`."""
    code = with_imports_rewritten(code, package)
    code = MOVED_MODULE_IN_CODE.sub(lambda match: MOVED_MODULES[match[0]], code)
    return with_readers_imported(code)


def updated_notebook(text: str) -> str:
    """Returns a notebook's text with the imports in its code cells updated."""
    has_changed = False
    try:
        notebook = json.loads(text)
        for cell in notebook["cells"]:
            if cell["cell_type"] != "code":
                continue
            old_code = "".join(cell["source"])
            new_code = updated_code(old_code)
            if new_code != old_code:
                cell["source"] = new_code.splitlines(keepends=True)
                has_changed = True
    except (ValueError, KeyError, TypeError):  # `course release` says what is wrong with it
        return text
    return notebook_text(notebook) if has_changed else text


def updated_file(path: str, text: str) -> str:
    """Returns a module or a notebook with its imports updated, and any other file as it is."""
    if path.endswith(".py"):
        return updated_code(text, package_of_file(path))
    if path.endswith(".ipynb"):
        return updated_notebook(text)
    return text
