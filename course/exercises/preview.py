"""Shows an author in Jupyter what a student would see for each mistake. Staff only."""

import sys
from typing import Any

from course.exercises.declaration import in_authors_words
from course.exercises.edits import Edit, edited
from course.exercises.grading import RecordedExercise
from course.exercises.output import BLANK, RIGHT, WRONG, Shown, box, paragraph, stacked
from course.exercises.pasted import Pasted
from course.exercises.proving import Rehearsal, problems_of
from course.exercises.selfcheck import SelfCheck, display, message_for
from course.exercises.setting import Setting
from course.exercises.wording import counted

check = SelfCheck({})
"""Stands for the students' `check` in a source notebook, and knows each exercise that has run."""


def as_sentence(text: str) -> Shown:
    """Returns a paragraph that begins with a capital."""
    return paragraph(text[0].upper() + text[1:])


def preview_of(exercise: RecordedExercise, setting: Setting) -> Shown:
    """Returns what the release would say of the exercise, and the message for each mistake."""
    spec = exercise.spec.worth(setting.points)
    check.add(spec)
    problems = list(problems_of(exercise))
    remarks = [problem.text for problem in problems] + exercise.recording.notices
    colour = BLANK if remarks else RIGHT
    state = "is ready"
    if any(problem.is_fault for problem in problems):
        colour = WRONG
        state = "cannot be released yet"
    inputs = counted(len(spec.cases), "input")
    headline = f"The exercise on `{spec.name}` {state}"
    pieces = [paragraph("" if spec.calling.is_variable else f"The self-check tries {inputs}.")]
    shown = [box(colour, headline, [*pieces, *map(as_sentence, remarks)])]
    for mistake in exercise.mistakes:
        for way in mistake.ways[:1]:
            if isinstance(way, Edit):
                way = Pasted(edited(exercise.reference, [way]))
            if isinstance(way, Pasted):
                judgement = Rehearsal.of(way, spec, exercise.hidden).judgement
                shown.append(paragraph(f"For your mistake “{mistake.name}”, a student sees:"))
                shown.append(message_for(judgement, spec))
    return stacked(shown)


def show_after_cell(exercise: RecordedExercise, setting: Setting) -> None:
    """Shows the preview once the running cell has ended, and so has added all its mistakes."""
    events = sys.modules["IPython"].get_ipython().events

    def show(result: Any) -> None:
        events.unregister("post_run_cell", show)
        if not result.success:
            return
        try:
            display(preview_of(exercise, setting))
        except Exception as error:  # it has run the author's own functions
            headline = f"The exercise on `{setting.name}` cannot be released yet"
            display(box(WRONG, headline, [paragraph(in_authors_words(error))]))

    events.register("post_run_cell", show)
