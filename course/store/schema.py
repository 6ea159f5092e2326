"""Checks the version of `gradebook.db` whenever it is opened, and adds our tables to nbgrader's.

Our tables are in the same file as nbgrader's, so that a restored copy agrees with itself.
"""

from sqlite3 import Connection as Database

from course.format_numbers import GRADEBOOK_FORMAT
from course.model.errors import CourseError

# nbgrader names each version of its own tables by an Alembic revision.
NBGRADER_REVISION = "e43177bfe90b"
OLDER_REVISIONS = ("b6d005d67074", "50a4d84c131a", "724cde206c17", "167914646830", "282d30a0218e")

CREATE_OUR_TABLES = f"""
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS course_decision (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        assignment TEXT, student TEXT, kind TEXT, notebook TEXT, cell TEXT, about TEXT, value TEXT,
        UNIQUE (assignment, student, kind, notebook, cell, about));
    -- TableValues, by the id of a row in submitted_assignment or assignment.
    CREATE TABLE IF NOT EXISTS course_view (id TEXT PRIMARY KEY, written TEXT);
    CREATE TABLE IF NOT EXISTS course_format (version INTEGER PRIMARY KEY);
    INSERT OR IGNORE INTO course_format VALUES ({GRADEBOOK_FORMAT});
    COMMIT;
"""


def prepare_schema(db: Database) -> None:
    """Adds our tables if they are lacking. Raises CourseError for tables of another version."""
    tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
    _check_nbgrader_version(db, tables)
    if "course_view" not in tables:
        db.executescript(CREATE_OUR_TABLES)
    (version,) = db.execute("SELECT max(version) FROM course_format").fetchone()
    if version > GRADEBOOK_FORMAT:
        raise CourseError("gradebook.db was used by a newer version of `course`. Upgrade first.")
    if version < GRADEBOOK_FORMAT:  # an older `course` would misread what is stored from now on
        db.execute("INSERT OR IGNORE INTO course_format VALUES (?)", (GRADEBOOK_FORMAT,))


def _check_nbgrader_version(db: Database, tables: set[str]) -> None:
    """Raises CourseError unless nbgrader's tables are there, in the version that our SQL fits."""
    if "grade" not in tables:
        raise CourseError(
            "gradebook.db is not an nbgrader gradebook. Restore a copy of it, or move it away "
            "to start a new one."
        )
    row = None
    if "alembic_version" in tables:
        row = db.execute("SELECT version_num FROM alembic_version").fetchone()
    if row is None or row["version_num"] in OLDER_REVISIONS:
        raise CourseError("gradebook.db is from an older nbgrader. Run `nbgrader db upgrade`.")
    revision = row["version_num"]
    if revision != NBGRADER_REVISION:
        raise CourseError(
            f"gradebook.db is from a newer nbgrader (schema {revision}). Upgrade `course` first."
        )
