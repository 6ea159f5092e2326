"""Which names a statement reads and binds."""

import ast

import pytest

from course.text.names import globals_read
from course.text.syntax import needed_names


@pytest.mark.parametrize("statement", ["import os", "import os.path", "import posix as os"])
def test_a_function_does_not_read_from_the_notebook_what_it_imports(statement):
    source = f"def f(name):\n    {statement}\n    return os.path.join(folder, name)"
    assert globals_read(ast.parse(source).body[0]) == {"folder"}
    assert needed_names(source) == {"folder"}
