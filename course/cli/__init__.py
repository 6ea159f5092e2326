"""Starts the `course` command.

`app.py` lists the subcommands. Each has a file of its name, which reads the arguments, calls the
package that does the work, and prints what came of it.
"""

import gc
import sys

INTERRUPTED_EXIT_CODE = 130  # the shell's code for Ctrl-C
# Reading a class makes many objects and little garbage, so the garbage collector can run rarely.
OBJECTS_BETWEEN_COLLECTIONS = 500_000


def main() -> None:
    """Runs the command line, and ends without a traceback on a user's error or on Ctrl-C.

    The imports are inside, so that Ctrl-C during them is quiet too.
    """
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    # nbformat loads jsonschema, which spends a second on this grammar that no notebook uses.
    # None in `sys.modules` makes the import fail, and jsonschema then does without.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    try:
        from course.cli.app import app
        from course.model.errors import CourseError
        from course.text.terminal import printable

        try:
            app()
        except (CourseError, OSError) as error:
            sys.exit(printable(error))
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED_EXIT_CODE)
    except RuntimeError as error:  # Python 3.11 wraps what is raised while a class is being made
        if isinstance(error.__cause__, KeyboardInterrupt):
            sys.exit(INTERRUPTED_EXIT_CODE)
        raise
    finally:
        gc.freeze()  # or Python would search every object for garbage once more as it ends
