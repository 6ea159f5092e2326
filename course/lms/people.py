"""Works out whom a name or an id means, although each file spells people in its own way.

A person has two kinds of id. The *student id* is ours, and names their folder in `submitted/`.
The *LMS id* is the one that their learning management system (LMS) gives them.
"""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from course.lms.tables import NOT_UTF8, CsvTable, normalize_id
from course.model.digests import digest

SAFE_ID = re.compile(r"[A-Za-z0-9]([\w.@-]{0,60}[A-Za-z0-9])?", re.ASCII)
LONGEST_SLUG = 40
# The headings of columns that may say which student a row is about, the most reliable first.
STUDENT_HEADINGS = (
    "canvas user id", "id", "identifier", "student id", "username", "login id", "login",
    "sis login id", "orgdefinedid", "user id", "sis user id", "email", "e-mail", "email address",
    "student", "name", "full name", "student name",
)  # fmt: skip
WORD_AND_NUMBER = re.compile(r"(?P<word>\D*?)(?P<number>\d+)")  # as in Moodle's "Participant 501"

# A directory looks people up by a kind of identifier and its value. The kind is one of these
# three, or the name of the LMS whose id the value is.
STUDENT_ID = "student"
ANY_ID = "any id"
NAME = "name"
LookupKey = tuple[str, object]


@dataclass(frozen=True)
class Person:
    """Holds what a download, a row of a file or the course knows about a student or a group."""

    name: str = ""
    lms: str = ""  # the LMS that gave them `lms_id`; with none, that may be an id of any kind
    lms_id: str = ""
    login: str = ""
    email: str = ""
    other_ids: tuple[str, ...] = ()
    student: str = ""  # their id in the course
    name_on_files: str = ""  # as the download has it, where that may be a group's name
    matched_id: str = ""  # the id that the instructor gave with `--match`
    is_dropped: bool = False


class Directory:
    """Finds people by id or name among, say, the course's students or the rows of a file."""

    def __init__(self, people: Iterable[Person]) -> None:
        self.people = list(dict.fromkeys(people))  # each person once, in the given order
        self._index: dict[LookupKey, list[Person]] = {}
        for person in self.people:
            for kind, value in _lookup_keys(person):
                if value:
                    self._index.setdefault((kind, value), []).append(person)

    def find(self, wanted: Person) -> list[Person]:
        """Returns everyone whom `wanted` could be, by the surest identifier that fits anybody.

        Two people to whom one LMS gave different ids are never the same.
        """
        keys_surest_first: list[LookupKey] = [
            (STUDENT_ID, wanted.student),
            (wanted.lms or ANY_ID, normalize_id(wanted.lms_id)),
            (ANY_ID, normalize_id(wanted.login)),
            (ANY_ID, normalize_id(wanted.email)),
            (NAME, name_key(wanted.name)),
        ]
        for key in keys_surest_first:
            candidates = self._index.get(key, [])
            found = [person for person in candidates if not _lms_ids_conflict(person, wanted)]
            if found:
                return found
        return []

    def find_by_text(self, text: str) -> list[Person]:
        """Returns everyone whom the text could mean, be it a name or an id of any kind."""
        return self.find(Person(name=text, lms_id=text, student=text))

    def find_by_cell(self, table: CsvTable, row: int, heading: str) -> list[Person]:
        """Returns everyone whom a cell of an instructor's own file could mean."""
        text = table.cell(row, heading)
        if heading == "identifier":
            participant = WORD_AND_NUMBER.fullmatch(text)
            if participant:
                text = participant["number"]
        return self.find_by_text(text)

    def best_student_heading(self, table: CsvTable) -> str:
        """Returns the heading of the column that identifies the most of these people.

        Only one column is used, since one person's id of one kind may be another's of another.
        """
        headings = [heading for heading in STUDENT_HEADINGS if heading in table.columns]
        return max(headings, key=lambda heading: self._count_identified(table, heading))

    def _count_identified(self, table: CsvTable, heading: str) -> int:
        """Counts the people whom some cell of the column means beyond doubt."""
        # Two rows that fit one student by name are not both that student's, so they count once.
        identified = set()
        for row in table.data_rows:
            found = self.find_by_cell(table, row, heading)
            if len(found) == 1:
                identified.add(found[0])
        return len(identified)


def _lookup_keys(person: Person) -> set[LookupKey]:
    """Returns every key under which a directory files the person."""
    keys: set[LookupKey] = {
        (STUDENT_ID, person.student),
        (person.lms, normalize_id(person.lms_id)),
        (NAME, name_key(person.name)),
    }
    ids = {person.student, person.lms_id, person.login, person.email, person.matched_id}
    ids.update(person.other_ids)
    ids.discard("")
    for known_id in ids:
        keys.add((ANY_ID, normalize_id(known_id)))
        if person.name:
            # A download may have an id before the name.
            keys.add((NAME, name_key(f"{known_id} {person.name}")))
    return keys


def _lms_ids_conflict(person: Person, other: Person) -> bool:
    """Tells whether one LMS has given the two people different ids."""
    if not person.lms or person.lms != other.lms:
        return False
    return normalize_id(person.lms_id) != normalize_id(other.lms_id)


def words_of(name: str) -> list[str]:
    """Returns the words of a name in lower case, without accents or punctuation."""
    # This form of Unicode makes each accent a character of its own.
    decomposed = unicodedata.normalize("NFKD", name.casefold())
    without_accents = re.sub(r"['’\u0300-\u036f]", "", decomposed)
    return re.findall(r"\w+", without_accents)


def name_key(name: str) -> tuple[str, ...]:
    """Returns a key that is the same for "Ana Lima" and "LIMA, Ana"."""
    return tuple(sorted(words_of(name)))


def first_name_first(name: str) -> str:
    """Turns "Lima, Ana" into "Ana Lima"."""
    last, _, first = name.partition(",")
    return f"{first} {last}".strip()


def letters_without_accents(name: str) -> str:
    """Turns "José O'Neil" into "joseoneil", which is all that a download keeps of some names."""
    return "".join(words_of(name)).replace("_", "")


def letters_with_accents(name: str) -> str:
    """Turns "José O'Neil" into "joséoneil"."""
    composed = unicodedata.normalize("NFKC", name.casefold())
    return re.sub(r"[\W_]", "", composed)


def comparable_names(in_download: str, in_gradebook: str) -> tuple[str, str]:
    """Returns the two names, cut down to ASCII if the second has letters that cannot be read."""
    if not NOT_UTF8.search(in_gradebook):
        return in_download, in_gradebook
    ascii_in_download = in_download.encode("ascii", "ignore").decode()
    ascii_in_gradebook = NOT_UTF8.sub("", in_gradebook)
    return ascii_in_download, ascii_in_gradebook


def name_slug(name: str) -> str:
    """Turns "José O'Neil" into "jose-oneil". A name with no Latin letters or digits gives ""."""
    latin_words = re.findall(r"[a-z0-9]+", " ".join(words_of(name)))
    slug = "-".join(latin_words)
    return slug[:LONGEST_SLUG].strip("-")


def safe_id(text: str) -> str:
    """Turns the text into an id that is safe as a folder's name. No two texts get the same id."""
    if SAFE_ID.fullmatch(text):
        return text
    readable_part = name_slug(text) or "student"
    unique_part = digest([text])[:6]
    return f"{readable_part}-{unique_part}"


def id_from_name(name: str) -> str:
    """Makes a readable student id from a name. Similar names can get the same one."""
    return name_slug(name) or safe_id(name)
