"""Creates, opens and copies nbgrader's `gradebook.db`, and keeps its list of students.

The database is reached through plain SQL, because nbgrader's own API commits after every row and
takes a second to import.
"""

import shutil
import sqlite3
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

from course.model.errors import CourseError
from course.model.files import write_atomically
from course.model.folder import Course
from course.store.schema import prepare_schema

Database = sqlite3.Connection


def create(path: Path) -> None:
    """Creates an empty gradebook, with the tables that `nbgrader.api.Gradebook` would make.

    Unlike nbgrader, this writes the file whole or not at all, and needs no `alembic` on PATH.
    """
    import nbgrader.dbutil
    from alembic.script import ScriptDirectory
    from nbgrader.api import Base
    from sqlalchemy import create_engine

    with closing(sqlite3.connect(":memory:")) as db:
        Base.metadata.create_all(create_engine("sqlite://", creator=lambda: db))
        head = ScriptDirectory(nbgrader.dbutil.ALEMBIC_DIR).get_current_head()
        db.execute("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)")
        db.execute("INSERT INTO alembic_version VALUES (?)", (head,))
        db.commit()
        write_atomically(path, db.serialize())


@contextmanager
def open_gradebook(course: Course) -> Iterator[Database]:
    """Opens the course's gradebook, and makes one if need be. Raises CourseError if that fails."""
    if not course.gradebook.exists():
        with course.lock():
            if not course.gradebook.exists():  # another process may have made it meanwhile
                create(course.gradebook)
    try:
        with closing(sqlite3.connect(course.gradebook, timeout=60, isolation_level=None)) as db:
            db.row_factory = sqlite3.Row
            prepare_schema(db)
            yield db
    except sqlite3.DatabaseError as error:
        raise CourseError(f"{course.gradebook.name}: {error}.") from error


@contextmanager
def transaction(db: Database) -> Iterator[None]:
    """Runs a block as one transaction.

    It takes the write lock at once, so what the block reads still holds when it writes.
    """
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


def data_version(db: Database) -> int:
    """Returns a number that changes whenever another connection has written to the gradebook."""
    (version,) = db.execute("PRAGMA data_version").fetchone()
    return version


def plain_rows(db: Database, query: str, *values: object) -> list[tuple[Any, ...]]:
    """Returns a query's rows as tuples, which for a class is much faster than rows with names."""
    cursor = db.cursor()
    cursor.row_factory = None
    return cursor.execute(query, values).fetchall()


def find_or_add_row(db: Database, table: str, key: Mapping[str, object], **initial: object) -> str:
    """Returns the id of the row with the columns in `key`. A new row also gets `initial`."""
    where = " AND ".join(f"{column} = :{column}" for column in key)
    found = db.execute(f"SELECT id FROM {table} WHERE {where}", dict(key)).fetchone()
    if found:
        return found["id"]
    row = {"id": uuid4().hex, **key, **initial}
    columns = ", ".join(row)
    placeholders = ", ".join(f":{column}" for column in row)
    db.execute(f"INSERT INTO {table} ({columns}) VALUES ({placeholders})", row)
    return str(row["id"])


def update(db: Database, table: str, row_id: str, **values: object) -> None:
    """Sets these columns of one row. If they have these values already, nothing is written."""
    columns = ", ".join(values)
    placeholders = ", ".join(f":{column}" for column in values)
    statement = f"UPDATE {table} SET ({columns}) = ({placeholders})"
    where = f"WHERE id = :id AND ({columns}) IS NOT ({placeholders})"
    db.execute(f"{statement} {where}", {**values, "id": row_id})


def add_or_update_row(db: Database, table: str, key: Mapping[str, object], **values: object) -> str:
    """Gives these values to the row with the columns in `key`, new or not, and returns its id."""
    row_id = find_or_add_row(db, table, key, **values)
    update(db, table, row_id, **values)
    return row_id


def copy_gradebook(original: Path, copy: Path) -> None:
    """Makes a consistent copy, even while a TA marks. It replaces `copy` whole or not at all."""
    try:
        with closing(sqlite3.connect(original)) as source, closing(sqlite3.connect(copy)) as target:
            source.backup(target)
    except sqlite3.DatabaseError as error:
        raise CourseError(f"{original.name}: {error}.") from None
    shutil.copymode(original, copy)


def upgrade_gradebook(path: Path) -> bool:
    """Does what `nbgrader db upgrade` does, and says whether it was needed. Raises CourseError."""
    from nbgrader.dbutil import write_alembic_ini

    def read_schema() -> list[object]:
        with closing(sqlite3.connect(path)) as db:
            return db.execute("SELECT name, sql FROM sqlite_master ORDER BY name").fetchall()

    before = read_schema()
    with TemporaryDirectory() as folder:
        write_alembic_ini(f"{folder}/alembic.ini", f"sqlite:///{path}")
        command = [sys.executable, "-P", "-m", "alembic", "upgrade", "head"]
        finished = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if finished.returncode:
        output = finished.stderr or finished.stdout
        cause = output.strip().split("\n")[-1]
        raise CourseError(f"nbgrader cannot bring gradebook.db up to its own version: {cause}")
    return read_schema() != before


@dataclass(frozen=True)
class StudentRecord:
    """Holds a row of the gradebook's `student` table."""

    first_name: str | None = None
    last_name: str | None = None
    email: str | None = None
    lms_user_id: str | None = None  # set by the instructor, with `--match`


def read_records(db: Database) -> dict[str, StudentRecord]:
    """Returns the details of every student of the course, by id."""
    rows = db.execute("SELECT id, first_name, last_name, email, lms_user_id FROM student")
    return {student: StudentRecord(*details) for student, *details in rows}


def add_student(db: Database, student: str, name: str, email: str, rename: bool) -> None:
    """Adds the student if need be, and fills in a missing name or address.

    With `rename`, the name also replaces one that is on record.
    """
    find_or_add_row(db, "student", {"id": student})
    row = db.execute("SELECT * FROM student WHERE id = ?", (student,)).fetchone()
    is_real_name = name not in ("", student)
    has_name = row["first_name"] or row["last_name"]
    if is_real_name and (rename or not has_name):
        first, _, last = name.rpartition(" ")
        update(db, "student", student, first_name=first or None, last_name=last)
    if email and not row["email"]:
        update(db, "student", student, email=email)


def set_lms_user_id(db: Database, student: str, lms_id: str | None) -> bool:
    """Stores the id that the LMS has for a student. Returns False if there is no such student."""
    statement = "UPDATE student SET lms_user_id = ? WHERE id = ?"
    return bool(db.execute(statement, (lms_id, student)).rowcount)


def read_names(db: Database) -> dict[str, str]:
    """Returns every student's name, by id. A student with no name on record goes by their id."""
    names = {}
    for student, first, last in db.execute("SELECT id, first_name, last_name FROM student"):
        if first and last:
            names[student] = f"{first} {last}"
        else:
            names[student] = first or last or student
    return names
