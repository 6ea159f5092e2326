"""`gradebook.db`: opening and copying it, and its list of students.

It is reached through plain SQL, because nbgrader's own API commits after every row and takes a
second to import.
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
from uuid import uuid4

from course.model.errors import CourseError
from course.model.files import write_atomically
from course.model.folder import Course
from course.store.formats import prepare

Database = sqlite3.Connection


def create(path: Path) -> None:
    """What `nbgrader.api.Gradebook` creates, but whole or not at all, and with no need of PATH."""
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
    """The course's gradebook, made if there is none. Raises CourseError if it cannot be used."""
    if not course.gradebook.exists():
        with course.lock():
            if not course.gradebook.exists():
                create(course.gradebook)
    try:
        with closing(sqlite3.connect(course.gradebook, timeout=60, isolation_level=None)) as db:
            db.row_factory = sqlite3.Row
            prepare(db)
            yield db
    except sqlite3.DatabaseError as error:
        raise CourseError(f"{course.gradebook.name}: {error}.") from error


@contextmanager
def transaction(db: Database) -> Iterator[None]:
    """Takes the write lock at once, so what is read inside still holds when it is written."""
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


def ensure(db: Database, table: str, key: Mapping[str, object], **initial: object) -> str:
    """The id of the row with this key, which is made with the `initial` values if need be."""
    where = " AND ".join(f"{column} = :{column}" for column in key)
    if found := db.execute(f"SELECT id FROM {table} WHERE {where}", dict(key)).fetchone():
        return found["id"]
    row = {"id": uuid4().hex, **key, **initial}
    values = ", ".join(f":{column}" for column in row)
    db.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({values})", row)
    return str(row["id"])


def update(db: Database, table: str, row_id: str, **values: object) -> None:
    """Sets these columns of one row. If they have these values already, nothing is written."""
    columns, wanted = ", ".join(values), ", ".join(f":{column}" for column in values)
    statement = f"UPDATE {table} SET ({columns}) = ({wanted})"
    where = f"WHERE id = :id AND ({columns}) IS NOT ({wanted})"
    db.execute(f"{statement} {where}", {**values, "id": row_id})


def put(db: Database, table: str, key: Mapping[str, object], **values: object) -> str:
    """As `ensure`, and a row that is there already is given the values too."""
    row_id = ensure(db, table, key, **values)
    update(db, table, row_id, **values)
    return row_id


def copy_gradebook(original: Path, copy: Path) -> None:
    """A consistent copy, even while a TA is marking. It replaces `copy` whole or not at all."""
    try:
        with closing(sqlite3.connect(original)) as source, closing(sqlite3.connect(copy)) as target:
            source.backup(target)
    except sqlite3.DatabaseError as error:
        raise CourseError(f"{original.name}: {error}.") from None
    shutil.copymode(original, copy)


def upgrade_gradebook(path: Path) -> bool:
    """Does what `nbgrader db upgrade` does. Returns whether it was needed; raises CourseError."""
    from nbgrader.dbutil import write_alembic_ini

    def schema() -> list[object]:
        with closing(sqlite3.connect(path)) as db:
            return db.execute("SELECT name, sql FROM sqlite_master ORDER BY name").fetchall()

    before = schema()
    with TemporaryDirectory() as folder:
        write_alembic_ini(f"{folder}/alembic.ini", f"sqlite:///{path}")
        command = [sys.executable, "-P", "-m", "alembic", "upgrade", "head"]
        finished = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if finished.returncode:
        cause = (finished.stderr or finished.stdout).strip().rpartition("\n")[2]
        raise CourseError(f"nbgrader cannot bring gradebook.db up to its own version: {cause}")
    return schema() != before


@dataclass(frozen=True)
class StudentRecord:
    """A row of the gradebook's `student` table."""

    first_name: str | None = None
    last_name: str | None = None
    email: str | None = None
    lms_user_id: str | None = None  # set by the instructor, with `--match`


def read_records(db: Database) -> dict[str, StudentRecord]:
    """Every student of the course, by id."""
    rows = db.execute("SELECT id, first_name, last_name, email, lms_user_id FROM student")
    return {student: StudentRecord(*details) for student, *details in rows}


def add_student(db: Database, student: str, name: str, email: str, rename: bool) -> None:
    """Add the student if need be. A name on record stays unless `rename`; an address stays."""
    ensure(db, "student", {"id": student})
    row = db.execute("SELECT * FROM student WHERE id = ?", (student,)).fetchone()
    if name not in ("", student) and (rename or not (row["first_name"] or row["last_name"])):
        first, _, last = name.rpartition(" ")
        update(db, "student", student, first_name=first or None, last_name=last)
    if email and not row["email"]:
        update(db, "student", student, email=email)


def set_lms_user_id(db: Database, student: str, lms_id: str | None) -> bool:
    """Store the student's id in the LMS's gradebook. False if there is no such student."""
    statement = "UPDATE student SET lms_user_id = ? WHERE id = ?"
    return bool(db.execute(statement, (lms_id, student)).rowcount)


def read_names(db: Database) -> dict[str, str]:
    """Every student of the course, by id. One with no name on record goes by their id."""
    return {
        student: " ".join(filter(None, (first, last))) or student
        for student, first, last in db.execute("SELECT id, first_name, last_name FROM student")
    }
