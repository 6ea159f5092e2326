"""Provides enough of a notebook for a cell to behave as it did for the student.

IPython's `run_cell` would stop at a cell's first error, and could not skip a statement that hangs.
"""

import __future__

import ast
import asyncio
import base64
import builtins
import inspect
import io
import linecache
import re
import sys
import warnings
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from types import CodeType
from typing import Any

import matplotlib.pyplot as plt
from IPython.core.interactiveshell import InteractiveShell
from matplotlib.pyplot import get_fignums as open_figures  # which no cell can replace
from traitlets.config import Config

from course.exercises.quiet import ignore
from course.run.colab import pass_over_bare_colab_imports
from course.run.messages import Obstacle
from course.run.original_builtins import ORIGINAL_BUILTINS
from course.text.syntax import final_expression

__builtins__ = ORIGINAL_BUILTINS
FUTURE_FLAGS = __future__.annotations.compiler_flag  # the only feature that is still optional
TIMED = re.compile(r"\A(\s*)%%time[ \t]*$", re.MULTILINE)
ASYNCHRONOUS = re.compile(r"\b(asyncio|async|await)\b")
# These install things, choose a window for plots, or wait for a person.
PASSED_OVER = ("pip", "conda", "uv", "matplotlib", "debug")
# A test can do without these commands, which install or only show something.
HARMLESS_COMMAND = re.compile(r"\s*(?:.*\b(?:pip3?|conda|uv) |(?:ls|pwd|cat|head|tail)\b[^>]*$)")
MOST_PICTURES = 6
PICTURE_DPI = 80


class CellCode:
    """Parses a cell, and compiles its statements one by one. Raises SyntaxError.

    `transform` turns IPython's syntax into Python. `rewrite` is applied to each statement's tree.
    """

    def __init__(
        self,
        source: str,
        transform: Callable[[str], str],
        rewrite: Callable[[ast.AST], ast.AST] | None = None,
    ) -> None:
        self.source = source
        self.python = TIMED.sub(r"\1", source)
        self.filename = f"<cell {zlib.crc32(ascii(source).encode()):x}>"
        with warnings.catch_warnings(action="ignore"):
            body = self.parse(transform)
        self.trees: list[ast.AST] = [ast.Module([node], []) for node in body]
        if value := final_expression(body, self.python):
            self.trees[-1] = ast.Expression(value)
        if rewrite:
            self.trees = list(map(rewrite, self.trees))
        self.is_asynchronous = bool(ASYNCHRONOUS.search(source))
        self.compiled: dict[tuple[int, int], CodeType] = {}

    def parse(self, transform: Callable[[str], str]) -> list[ast.stmt]:
        """Returns the statements. Plain Python is left as it is, but one word may be a magic."""
        if not self.python.strip().isidentifier():
            with suppress(SyntaxError):
                return ast.parse(self.python, self.filename).body
        text = self.python.lstrip("\n")
        self.python = "\n" * (len(self.python) - len(text)) + transform(text)
        return ast.parse(self.python, self.filename).body

    def statement(self, number: int, flags: int) -> CodeType:
        """Compiles a statement with these `__future__` flags. A last expression gives its value."""
        if (number, flags) not in self.compiled:
            tree: Any = self.trees[number]
            mode = "eval" if isinstance(tree, ast.Expression) else "exec"
            all_flags = flags | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
            with warnings.catch_warnings(action="ignore"):
                code = compile(tree, self.filename, mode, all_flags, dont_inherit=True, optimize=0)
            self.compiled[number, flags] = code
        return self.compiled[number, flags]

    def publish_source(self) -> None:
        """Lets `inspect.getsource` and tracebacks read the cell back."""
        lines = [f"{line}\n" for line in self.python.split("\n")]
        linecache.cache[self.filename] = len(self.python), None, lines, self.filename


async def awaited(code: CodeType, names: dict[str, Any]) -> Any:
    """Returns the value of a statement, which may hold an `await`."""
    value = eval(code, names)
    return await value if code.co_flags & inspect.CO_COROUTINE else value


class Shell:
    """Wraps an IPython shell to run one statement at a time. It installs nothing and never asks."""

    def __init__(self) -> None:
        config = Config(HistoryManager={"enabled": False})
        ipython: Any = InteractiveShell.instance(config=config)
        self.ipython = ipython
        self.real_timeit = ipython.find_line_magic("timeit")
        ipython.register_magic_function(self.timeit, "line_cell", "timeit")
        for name in PASSED_OVER:
            ipython.register_magic_function(ignore, "line_cell", name)
        vars(ipython).update(system=self.system, getoutput=self.output_of, enable_gui=ignore)
        vars(ipython).update(enable_matplotlib=lambda gui=None: (gui, "agg"))
        ipython.user_ns.update(exit=sys.exit, quit=sys.exit)
        vars(builtins).update(get_ipython=ipython.get_ipython)
        vars(plt)["show"] = lambda *_, **__: self.show()
        self.namespace: dict[str, Any] = ipython.user_ns
        self.parse = cache(lambda source: CellCode(source, ipython.transform_cell))
        self.future_flags = 0
        self.loop: asyncio.AbstractEventLoop | None = None
        self.in_test = False
        self.swallowed: list[BaseException] = []  # errors that a magic such as `%%capture` caught
        self.obstacles: list[Obstacle] = []
        pass_over_bare_colab_imports(self.obstacles)
        self.pictures: list[str] | None = None  # None while nobody is looking
        self.figures_shown = 0

    def compile(self, source: str) -> None:
        """Does ahead of time what running this cell needs. Raises SyntaxError."""
        cell = self.parse(source)
        for number in range(len(cell.trees)):
            cell.statement(number, 0)

    def system(self, command: str) -> None:
        """Passes over a `!` line."""
        if not HARMLESS_COMMAND.match(command):
            self.output_of(command)

    def output_of(self, command: str, *_: object, **__: object) -> None:
        """Passes over a line such as `names = !ls`."""
        self.obstacles.append(Obstacle("shell", f"run the shell command {command[:100]!r}"))

    def timeit(self, line: str, cell: str | None = None) -> Any:
        """Replaces `%timeit`, which is skipped outside a test unless `-o` asks for its result."""
        if not (self.in_test or re.search(r"(^| )-q?o", line)):
            return None
        few_runs = "" if re.search(r"(^| )-[nr]", line) else "-n 1 -r 1 "
        return self.real_timeit(few_runs + line, cell, self.namespace)

    def swallow(self, error: Any = None, *_: object, **__: object) -> None:
        """Notes an error that a magic has caught, in place of IPython's `showtraceback`."""
        if exception := (error[1] if isinstance(error, tuple) else sys.exception()):
            self.swallowed.append(exception)

    def begin(self, cell: CellCode, is_test: bool, is_secret: bool) -> None:
        """Counts the cell and, unless it `is_secret`, lets later code read its text."""
        self.in_test = is_test
        self.figures_shown = 0
        self.swallowed = []
        vars(self.ipython).update(showtraceback=self.swallow, showsyntaxerror=self.swallow)
        if not is_secret:
            cell.publish_source()
        texts = ("", "") if is_secret else (cell.python, cell.source)
        with suppress(Exception):  # code may have done anything to `In`
            self.ipython.history_manager.store_inputs(self.ipython.execution_count, *texts)
        self.ipython.execution_count += 1
        if cell.is_asynchronous and not self.loop:
            self.loop = asyncio.new_event_loop()
            asyncio.set_event_loop(self.loop)

    def execute(self, cell: CellCode, number: int, names: dict[str, Any]) -> Any:
        """Runs one statement with `names` as its globals. Gives the cell's value, if it is that."""
        code = cell.statement(number, self.future_flags)
        self.future_flags |= code.co_flags & FUTURE_FLAGS
        self.ipython.compile.flags |= self.future_flags
        if self.loop:  # in a kernel, all code runs inside one
            return self.loop.run_until_complete(awaited(code, names))
        return eval(code, names)

    def remember(self, value: object) -> None:
        """Makes a cell's value known as `_` and in `Out`."""
        with suppress(Exception):  # as for `In`
            self.ipython.displayhook.update_user_ns(value)

    @property
    def has_figures(self) -> bool:
        """Says whether any figure is open, for `show` to close."""
        return bool(open_figures())

    def show(self) -> None:
        """Closes all figures, as the inline backend does, and keeps `pictures` of them."""
        try:
            for number in plt.get_fignums():
                self.figures_shown += 1
                if self.pictures is not None and len(self.pictures) < MOST_PICTURES:
                    png = io.BytesIO()
                    quickly = {"compress_level": 1}
                    with warnings.catch_warnings(action="ignore"):
                        plt.figure(number).savefig(
                            png, format="png", dpi=PICTURE_DPI, pil_kwargs=quickly
                        )
                    self.pictures.append(base64.b64encode(png.getvalue()).decode())
        finally:
            plt.close("all")
