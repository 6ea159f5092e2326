"""The `course` command."""

import gc
import sys

INTERRUPTED = 130  # the shell's code for Ctrl-C
OBJECTS_BETWEEN_COLLECTIONS = 50_000  # reading a class makes many, and little garbage


def main() -> None:
    """Runs the command line. Its imports are inside, so Ctrl-C during them is quiet too."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    # nbformat loads jsonschema, which spends a second on this grammar that no notebook uses.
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
        sys.exit(INTERRUPTED)
    except RuntimeError as error:  # Python 3.11 wraps what is raised while a class is being made
        if isinstance(error.__cause__, KeyboardInterrupt):
            sys.exit(INTERRUPTED)
        raise
    finally:
        gc.freeze()  # or Python would search them all once more as it ends
