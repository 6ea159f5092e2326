"""Serves the pages of `course review` that show a test's wrong answers in groups.

A group holds the answers that behave alike. A teaching assistant (TA) names it once, with a title,
advice and a share of the points, and `naming.py` stores that for all of its members.
"""

import re
from typing import Any, NamedTuple

from tornado import web

from course.model.errors import CourseError
from course.model.marks import Question
from course.model.notebook import Role
from course.review import naming
from course.review.page import ReviewPage, groups_url
from course.wrong_answers import WrongAnswerGroup, WrongSubmission

SAMPLES_SHOWN = 3
MEMBERS_SAMPLED_FROM = 200


class NameFields(NamedTuple):
    """Holds the text in the three fields of the form that names a group."""

    title: str = ""
    advice: str = ""
    per_cent: str = ""


class NameForm(NamedTuple):
    """Holds the form that names a group, and the stored name that its next save would replace."""

    fields: NameFields
    shown_fields: NameFields
    version: str


class CodeSample(NamedTuple):
    """Holds the code of one member of a group, to show as an example."""

    member: WrongSubmission
    code: str


def stored_name_fields(group: WrongAnswerGroup) -> NameFields:
    """Returns the form's fields filled in with the group's name, or empty if it has none."""
    named = group.named
    if named is None:
        return NameFields()
    per_cent = "" if named.share is None else f"{100 * named.share:g}"
    return NameFields(named.title, named.advice, per_cent)


def with_edits(stored: NameFields, shown: NameFields, posted: NameFields) -> NameFields:
    """Returns the stored name, with each field that the TA changed from what the form showed."""
    texts = []
    for stored_text, shown_text, posted_text in zip(stored, shown, posted, strict=True):
        texts.append(stored_text if posted_text == shown_text else posted_text)
    return NameFields._make(texts)


def jaccard_distance(one: set[str], other: set[str]) -> float:
    """Returns the share of the two sets' elements that are in only one of them."""
    if not one and not other:
        return 0
    return len(one ^ other) / len(one | other)


def choose_varied_texts(texts: list[str], count: int) -> list[int]:
    """Returns the positions of up to `count` texts that differ from each other as much as can be.

    The first is the shortest text. Each further one is the least like all those chosen before it.
    """
    if not texts:
        return []
    tokens = [set(re.findall(r"\w+|\S", text)) for text in texts]
    positions = range(len(texts))
    shortest = min(positions, key=lambda position: len(texts[position]))
    chosen = [shortest]

    def distance_from_chosen(position: int) -> float:
        """Returns the distance from this text to the nearest of the chosen ones."""
        return min(jaccard_distance(tokens[position], tokens[other]) for other in chosen)

    while len(chosen) < count:
        farthest = max(positions, key=distance_from_chosen)
        if distance_from_chosen(farthest) == 0:
            break
        chosen.append(farthest)
    return chosen


class GroupsPage(ReviewPage):
    """Shows all the groups of a test, or one of them, and saves what a TA decides about it."""

    @web.authenticated
    def get(self, notebook: str, cell: str, group_id: str) -> None:
        """Sends the page of the group with this id, or with an empty id the list of them all."""
        self.send_groups(self.find_test(notebook, cell), group_id)

    @web.authenticated
    def post(self, notebook: str, cell: str, group_id: str) -> None:
        """Saves the TA's decision, and has the reports rewritten whose scores it changes."""
        question = self.find_test(notebook, cell)
        scores_before = {}
        for student, status in self.record.statuses.items():
            scores_before[student] = status.assessment.scores

        try:
            next_address = self.save_decision(question, group_id)
        except CourseError as problem:
            self.send_groups(question, group_id, problem)
            return

        affected_students = []
        for student, status in self.record.statuses.items():
            if status.assessment.scores != scores_before.get(student):
                affected_students.append(student)
        self.state.refresher.marks_changed(affected_students)

        if next_address:
            self.redirect(next_address, status=303)
        else:  # so that what has been typed stays in the form
            self.send_groups(question, group_id)

    def find_test(self, notebook: str, cell: str) -> Question:
        """Returns the test cell with this name, or else answers 404."""
        question = self.record.questions.get((notebook, cell))
        if question is None or question.cell.role is not Role.TEST:
            raise web.HTTPError(404, "There is no such test.")
        return question

    def posted_name_fields(self, prefix: str = "") -> NameFields:
        """Returns what the TA has typed, or with the prefix "shown_" what the form began with."""
        return NameFields._make(self.get_argument(prefix + name, "") for name in NameFields._fields)

    def save_decision(self, question: Question, group_id: str) -> str | None:
        """Withdraws a name, takes a student out or puts one back, or saves a name.

        Returns the address to go on to, or None to stay on this page. Raises CourseError.
        """
        record = self.record
        sorter = self.state.sorter
        key = question.key
        version = self.get_argument("version", "")
        if self.get_argument("withdraw", ""):
            naming.withdraw_name(record, sorter, key, group_id, version)
            return groups_url(*key)

        alias_to_take_out = self.get_argument("take_out", "")
        alias_to_put_back = self.get_argument("put_back", "")
        if alias_to_take_out or alias_to_put_back:
            is_taken_out = bool(alias_to_take_out)
            for student in self.students_with_alias(alias_to_take_out or alias_to_put_back):
                naming.set_taken_out(record, key, group_id, student, is_taken_out)
            return None

        fields = self.posted_name_fields()
        name = naming.parse_group_name(fields.title, fields.advice, fields.per_cent)
        named = naming.save_name(record, sorter, key, group_id, version, name)
        return f"{groups_url(*key, named.id)}?saved=1"

    def send_groups(
        self, question: Question, group_id: str, problem: CourseError | None = None
    ) -> None:
        """Sends the page of the group with this id, or the list of groups if there is no such."""
        sorter = self.state.sorter
        groups = sorter.groups(self.record, question.key)
        posted = None
        if "title" in self.request.arguments:
            posted = self.posted_name_fields()
        values: dict[str, Any] = {
            "question": question,
            "groups": groups,
            "grader_title": lambda group: sorter.grader_title(group, question.key),
            "posted": posted,
            "ungraded_count": sum(1 for status in self.record.statuses.values() if status.outdated),
        }

        group = naming.find_group(groups, group_id)
        if group is None:
            self.send_page("groups.html", problem, **values)
            return

        index = groups.index(group)
        later_unnamed = [other for other in groups[index + 1 :] if not other.named]
        behaviour = None
        if group.members:
            behaviour = sorter.read_behaviour(group.members[0], question.key)
        self.send_page(
            "group.html",
            problem,
            group=group,
            group_number=index + 1,
            next_unnamed=later_unnamed[0] if later_unnamed else None,
            behaviour=behaviour,
            samples=self.code_samples(group, question),
            was_saved=bool(self.get_argument("saved", "")),
            is_in_self_check=group.id in self.record.rules.named_mistakes.taught,
            **self.name_form(group, posted)._asdict(),
            **values,
        )

    def code_samples(self, group: WrongAnswerGroup, question: Question) -> list[CodeSample]:
        """Returns the code of a few members that show how varied the group is."""
        members = group.members[:MEMBERS_SAMPLED_FROM]
        codes = [self.tested_code(member, question) for member in members]
        positions = choose_varied_texts(codes, SAMPLES_SHOWN)
        return [CodeSample(members[position], codes[position]) for position in positions]

    def tested_code(self, member: WrongSubmission, question: Question) -> str:
        """Returns the member's code in the answer cells that the test is about."""
        cell_texts = self.state.class_answers.cell_texts(member.status)
        keys = [(question.notebook.name, cell.name) for cell in question.answer_cells]
        return "\n\n".join(cell_texts[key].text for key in keys if key in cell_texts)

    def name_form(self, group: WrongAnswerGroup, posted: NameFields | None) -> NameForm:
        """Returns the form for the group's name, which keeps whatever the TA has `posted`."""
        stored = stored_name_fields(group)
        if posted is None:
            return NameForm(stored, stored, naming.group_version(group))
        shown = self.posted_name_fields("shown_")
        arguments = self.request.arguments
        if "take_out" in arguments or "put_back" in arguments:
            # The form keeps what was typed, so it must still notice a colleague's change.
            return NameForm(posted, shown, self.get_argument("version", ""))
        return NameForm(with_edits(stored, shown, posted), stored, naming.group_version(group))
