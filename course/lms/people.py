"""Who a name or an id means. Each file spells people in its own way."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from course.lms.tables import NOT_UTF8, Table, plain_id
from course.model.digests import digest

SAFE_ID = re.compile(r"[A-Za-z0-9]([\w.@-]{0,60}[A-Za-z0-9])?", re.ASCII)
STUDENT_HEADINGS = (
    *("canvas user id", "id", "identifier", "student id", "username", "login id", "login"),
    *("sis login id", "orgdefinedid", "user id", "sis user id", "email", "e-mail", "email address"),
    *("student", "name", "full name", "student name"),
)
NUMBERED = re.compile(r"(?P<word>\D*?)(?P<number>\d+)")  # such as Moodle's "Participant 501"


@dataclass(frozen=True)
class Person:
    """Someone, or a group, as a download, a row of a file or the course knows them."""

    name: str = ""
    lms: str = ""  # who gave them `lms_id`; with none, that may be an id of any kind
    lms_id: str = ""
    login: str = ""
    email: str = ""
    other_ids: tuple[str, ...] = ()
    student: str = ""  # their id in the course
    sent_as: str = ""  # the name on their files, where that may be a group's
    matched: str = ""  # the id that the instructor gave with `--match`
    is_dropped: bool = False


class Directory:
    """Some people, such as the course's students or the rows of a gradebook file."""

    def __init__(self, people: Iterable[Person]) -> None:
        self.people = list(dict.fromkeys(people))
        self._index: dict[tuple[str, object], list[Person]] = {}
        for one in self.people:
            ids = {one.student, one.lms_id, one.login, one.email, one.matched, *one.other_ids}
            keys: set[tuple[str, object]] = {("student", one.student)}
            keys.add((one.lms, plain_id(one.lms_id)))
            for known_as in filter(None, ids):
                keys.add(("any id", plain_id(known_as)))
                if one.name:  # a download may have an id before the name
                    keys.add(("name", name_key(f"{known_as} {one.name}")))
            keys.add(("name", name_key(one.name)))
            for kind, value in keys:
                if value:
                    self._index.setdefault((kind, value), []).append(one)

    def find(self, wanted: Person) -> list[Person]:
        """Everyone whom `wanted` could be, going by the surest sign that fits anybody.

        Two people to whom one LMS gave different ids are never the same.
        """
        keys: list[tuple[str, object]] = [("student", wanted.student)]
        keys.append((wanted.lms or "any id", plain_id(wanted.lms_id)))
        keys.append(("any id", plain_id(wanted.login)))
        keys.append(("any id", plain_id(wanted.email)))
        keys.append(("name", name_key(wanted.name)))
        for key in keys:
            found = [one for one in self._index.get(key, []) if not _differ(one, wanted)]
            if found:
                return found
        return []

    def in_cell(self, table: Table, row: int, column: str | None) -> list[Person]:
        """Everyone whom a cell of an instructor's own file could mean."""
        text = table.cell(row, column)
        if column == "identifier" and (numbered := NUMBERED.fullmatch(text)):
            text = numbered["number"]
        return self.find(Person(name=text, lms_id=text, student=text))

    def student_column(self, table: Table) -> str:
        """The one column to go by, since a person's id of one kind may be another's of another."""

        def students_found(column: str) -> int:
            # Two rows that fit one student by name are not both that student's.
            found = (self.in_cell(table, row, column) for row in table.body)
            return len({people[0] for people in found if len(people) == 1})

        return max((name for name in STUDENT_HEADINGS if name in table.columns), key=students_found)


def _differ(one: Person, other: Person) -> bool:
    if not one.lms or one.lms != other.lms:
        return False
    return plain_id(one.lms_id) != plain_id(other.lms_id)


def words_of(name: str) -> list[str]:
    """Without case, accents or punctuation."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    return re.findall(r"\w+", re.sub(r"['’\u0300-\u036f]", "", letters))


def name_key(name: str) -> tuple[str, ...]:
    """The same for "Ana Lima" and "LIMA, Ana"."""
    return tuple(sorted(words_of(name)))


def first_name_first(name: str) -> str:
    """Turns "Lima, Ana" into "Ana Lima"."""
    last, _, first = name.partition(",")
    return f"{first} {last}".strip()


def squashed(name: str) -> str:
    """Only the letters and digits, which is all that a download keeps of some names."""
    return "".join(words_of(name)).replace("_", "")


def letters_of(name: str) -> str:
    """Gives the name's letters and digits as `squashed` does, but with their accents."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name.casefold()))


def comparable(in_download: str, in_file: str) -> tuple[str, str]:
    """The two names; with ASCII alone if the file's other letters cannot be read."""
    if not NOT_UTF8.search(in_file):
        return in_download, in_file
    return in_download.encode("ascii", "ignore").decode(), NOT_UTF8.sub("", in_file)


def slug(name: str) -> str:
    """Such as `jose-oneil`. It is empty for a name with no Latin letters."""
    return "-".join(re.findall(r"[a-z0-9]+", " ".join(words_of(name))))[:40].strip("-")


def safe_id(text: str) -> str:
    """An id that is safe as a folder's name. Two texts never get the same one."""
    if SAFE_ID.fullmatch(text):
        return text
    return f"{slug(text) or 'student'}-{digest([text])[:6]}"
