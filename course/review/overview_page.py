"""Serves the first page of `course review`: what is left to mark, and the search for a student."""

from collections import defaultdict
from dataclasses import dataclass

from tornado import web

from course.lms.people import words_of
from course.model.notebook import CellKey
from course.model.status import StudentStatus
from course.review.page import ReviewPage, student_alias

# Unicode does not split these into a plain letter and an accent.
PLAIN_SPELLINGS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "ð": "d"}
)


def search_words(text: str) -> list[str]:
    """Returns a text's words as they would be typed, in lower case, on an English keyboard."""
    return [word.translate(PLAIN_SPELLINGS) for word in words_of(text)]


def student_matches_query(query: str, student: str, name: str) -> bool:
    """Returns whether each word of the query occurs in the student's id or name, in any order."""
    query_words = search_words(query)
    if not query_words:
        return False
    id_and_name = "".join(search_words(f"{student} {name}"))
    return all(word in id_and_name for word in query_words)


@dataclass
class MarkingProgress:
    """Counts the answers to one question that could be read, and those of them with a score."""

    total: int = 0
    marked: int = 0


def marking_progress(statuses: list[StudentStatus]) -> dict[CellKey, MarkingProgress]:
    """Returns how far the marking of each question has got. One with no answers has 0 of 0."""
    progress: dict[CellKey, MarkingProgress] = defaultdict(MarkingProgress)
    for status in statuses:
        if status.last_run is None:
            continue
        notebooks_read = status.last_run.answers.keys()
        for key, cell_score in status.assessment.scores.items():
            notebook_name, _ = key
            if notebook_name not in notebooks_read:
                continue
            progress[key].total += 1
            if cell_score.score is not None:
                progress[key].marked += 1
    return progress


class OverviewPage(ReviewPage):
    """Lists the questions, the groups of wrong code, and the students who need attention."""

    rereads_everyone = True

    @web.authenticated
    def get(self) -> None:
        """Sends the page, with the students who match the argument `find`, if it is given."""
        # In order of alias, a student's place in a list does not tell who they are.
        statuses = list(self.record.statuses.values())
        statuses.sort(key=lambda status: student_alias(status.student))

        query = self.get_argument("find", "")
        found = []
        if query:
            found = [one for one in statuses if student_matches_query(query, one.student, one.name)]

        groups = {key: self.state.sorter.groups(self.record, key) for key in self.record.questions}
        self.send_page(
            "overview.html",
            statuses=statuses,
            progress_by_cell=marking_progress(statuses),
            groups_by_cell=groups,
            query=query,
            found=found,
        )
