"""Shows an author in Jupyter what a student would see for each mistake. Staff only."""

import sys
from typing import Any

from course.exercises.declaration import PastedAnswer, in_authors_words
from course.exercises.edits import Edit, edited
from course.exercises.grading import RecordedExercise
from course.exercises.judgement import message_for
from course.exercises.output import GREEN, GREY, ORANGE, Output, box, paragraph, stacked
from course.exercises.placement import Placement
from course.exercises.proving import CheckedAnswer, problems_of
from course.exercises.selfcheck import SelfCheck, display
from course.exercises.wording import counted

check = SelfCheck({})
"""Stands for the students' `check` in a source notebook, and knows each exercise that has run."""


def as_sentence(text: str) -> Output:
    """Returns a paragraph that begins with a capital."""
    return paragraph(text[0].upper() + text[1:])


def preview_of(exercise: RecordedExercise, placement: Placement) -> Output:
    """Returns what the release would say of the exercise, and the message for each mistake."""
    spec = exercise.spec.worth(placement.points)
    check.add(spec)
    problems = list(problems_of(exercise))
    remarks = [problem.text for problem in problems] + exercise.recording.notices
    colour = GREY if remarks else GREEN
    state = "is ready"
    if any(problem.is_fault for problem in problems):
        colour = ORANGE
        state = "cannot be released yet"
    inputs = counted(len(spec.cases), "input")
    headline = f"The exercise on `{spec.name}` {state}"
    pieces = [paragraph("" if spec.calling.is_variable else f"The self-check tries {inputs}.")]
    shown = [box(colour, headline, [*pieces, *map(as_sentence, remarks)])]
    for mistake in exercise.mistakes:
        for variant in mistake.variants[:1]:
            if isinstance(variant, Edit):
                variant = PastedAnswer(edited(exercise.reference, [variant]))
            if isinstance(variant, PastedAnswer):
                judgement = CheckedAnswer.of(variant, spec, exercise.hidden).judgement
                shown.append(paragraph(f"For your mistake “{mistake.name}”, a student sees:"))
                shown.append(message_for(judgement, spec))
    return stacked(shown)


def show_after_cell(exercise: RecordedExercise, placement: Placement) -> None:
    """Shows the preview once the running cell has ended, and so has added all its mistakes."""
    events = sys.modules["IPython"].get_ipython().events

    def show(result: Any) -> None:
        events.unregister("post_run_cell", show)
        if not result.success:
            return
        try:
            display(preview_of(exercise, placement))
        except Exception as error:  # it has run the author's own functions
            headline = f"The exercise on `{placement.name}` cannot be released yet"
            display(box(ORANGE, headline, [paragraph(in_authors_words(error))]))

    events.register("post_run_cell", show)
