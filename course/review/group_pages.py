"""The pages that show a test's wrong answers in groups, and let a TA name each group once."""

import re
from typing import Any

from tornado import web

from course.model.errors import CourseError
from course.model.marks import Question
from course.model.notebook import Role
from course.review import naming
from course.review.page import Page, alias, groups_url
from course.wrong_answers import Group, WrongWork

MEMBERS_SHOWN = 3
MEMBERS_CONSIDERED = 200


def most_unlike(texts: list[str], count: int) -> list[int]:
    """Returns the positions of the shortest text, and of those that share least with the chosen."""
    words = [set(re.findall(r"\w+|\S", text)) for text in texts]

    def distance_from_chosen(position: int) -> float:
        own = words[position]
        return min(len(own ^ words[other]) / (len(own | words[other]) or 1) for other in chosen)

    chosen = sorted(range(len(texts)), key=lambda position: len(texts[position]))[:1]
    while texts and len(chosen) < count:
        farthest = max(range(len(texts)), key=distance_from_chosen)
        if not distance_from_chosen(farthest):
            break
        chosen.append(farthest)
    return chosen


class GroupsPage(Page):
    """Shows all the groups of a test, or one of them, and saves what a TA decides about it."""

    def test(self, notebook: str, cell: str) -> Question:
        """Returns the test of this name."""
        question = self.record.questions.get((notebook, cell))
        if question is None or question.cell.role is not Role.TEST:
            raise web.HTTPError(404, "There is no such test.")
        return question

    @web.authenticated
    def get(self, notebook: str, cell: str, wanted: str) -> None:
        self.show_groups(self.test(notebook, cell), wanted)

    @web.authenticated
    def post(self, notebook: str, cell: str, wanted: str) -> None:
        question = self.test(notebook, cell)
        before = {student: one.sheet.scores for student, one in self.record.statuses.items()}
        try:
            address = self.save(question, wanted)
        except CourseError as problem:
            return self.show_groups(question, wanted, problem)
        reached = []
        for student, status in self.record.statuses.items():
            if status.sheet.scores != before.get(student):
                reached.append(student)
        self.state.refresher.marks_changed(reached)
        if not address:  # what has been typed stays in the form
            return self.show_groups(question, wanted)
        return self.redirect(address, status=303)

    def save(self, question: Question, wanted: str) -> str:
        """Does what the form asks for, and returns the address to go on to, if there is one."""
        record = self.record
        sorter = self.state.sorter
        key = question.key
        version = self.get_argument("version", "")
        if self.get_argument("withdraw", ""):
            naming.withdraw_name(record, sorter, key, wanted, version)
            return groups_url(*key)
        taken_out = self.get_argument("take_out", "")
        if chosen := taken_out or self.get_argument("put_back", ""):
            for student in [student for student in record.students if alias(student) == chosen]:
                naming.set_taken_out(record, key, wanted, student, bool(taken_out))
            return ""
        words = naming.parse_words(**self.typed)
        named = naming.save_name(record, sorter, key, wanted, version, words)
        return f"{groups_url(*key, named.id)}?saved=1"

    @property
    def typed(self) -> dict[str, str]:
        """What the TA entered, also to put back in a form that was not saved."""
        return {name: self.get_argument(name, "") for name in ("title", "advice", "per_cent")}

    def code_of(self, work: WrongWork, question: Question) -> str:
        """Returns the text of the answer cells that the test is about."""
        texts = self.state.answers.texts(work.status)
        keys = [(question.notebook.name, cell.name) for cell in question.answer_cells]
        return "\n\n".join(texts[key][1] for key in keys if key in texts)

    def version_for(self, group: Group) -> str:
        """Returns what the form rests on. Taking a student out leaves the form as it was."""
        if {"take_out", "put_back"} & self.request.arguments.keys():
            return self.get_argument("version", "")
        return naming.version_of(group)

    def details(self, group: Group, groups: list[Group], question: Question) -> dict[str, Any]:
        """Returns what the template needs to show one group."""
        members = group.members[:MEMBERS_CONSIDERED]
        texts = [self.code_of(work, question) for work in members]
        position = groups.index(group)
        unnamed = [other for other in groups[position + 1 :] if not other.named]
        example = self.state.sorter.behaviour_of(members[0], question.key) if members else None
        return {
            "samples": [(members[n], texts[n]) for n in most_unlike(texts, MEMBERS_SHOWN)],
            "example": example,
            "position": position + 1,
            "next_unnamed": unnamed[:1],
            "version": self.version_for(group),
            "is_taught": group.id in self.record.rules.names.taught,
        }

    def show_groups(
        self, question: Question, wanted: str, problem: CourseError | None = None
    ) -> None:
        """Sends the page of the group that is wanted, or else the list of them all."""
        groups = self.state.sorter.groups(self.record, question.key)
        group = naming.find_group(groups, wanted)
        has_typed = "title" in self.request.arguments
        self.show(
            "group.html" if group else "groups.html",
            problem,
            question=question,
            groups=groups,
            group=group,
            told=lambda group: self.state.sorter.name_told(group, question.key),
            typed=self.typed if has_typed else None,
            saved=bool(self.get_argument("saved", "")),
            **(self.details(group, groups, question) if group else {}),
        )
