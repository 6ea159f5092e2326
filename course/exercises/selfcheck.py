"""The `check` object of a notebook: tells a student whether an answer is right, and if not, why."""

import os
import sys
from typing import Any

from IPython.display import display

from course.exercises import output
from course.exercises.diagnosis import diagnose
from course.exercises.examination import examining
from course.exercises.finding import NOT_ATTEMPTED, Finding
from course.exercises.output import box, folded, listing, paragraph, stacked, table
from course.exercises.quiet import quiet
from course.exercises.reading import Spec
from course.exercises.scoring import CheckScore, total

ONLY_EXAMPLES = "It passes every example here. Grading tries it on other data too."
OTHER_VERSION = (
    "It earns its points, but it is written for another version of a library than the one "
    "installed here. The cells below cannot use it until you change that."
)


def foretells_points(spec: Spec) -> bool:
    """Whether the self-check runs the very checks that the grader runs."""
    return all(check["drawn"] for check in spec["checks"])


def points_text(earned: float, points: float) -> str:
    """As in "1.5 of 2 points"."""
    return f"{earned:g} of {points:g} point{'s' * (points != 1)}"


def check_rows(results: list[CheckScore], spec: Spec) -> list[tuple[str, str, str]]:
    """A sign, a title and the points, for each check."""
    rows = []
    for result, check in zip(results, spec["checks"], strict=True):
        points = f"{result.earned:g}\u00a0/\u00a0{result.points:g}"
        if not check["drawn"]:
            rows.append(("?", f"{result.title} (tried in grading only)", f"{result.points:g}"))
        elif result.skipped_because:
            rows.append(("–", f"{result.title}. {result.skipped_because}", points))
        else:
            rows.append(("✓" if result.earned == result.points else "✗", result.title, points))
    return rows


def examine(function: Any, spec: Spec) -> tuple[Finding | None, list[CheckScore]]:
    """The mistake, if there is one, and what each check gave."""
    with examining(function, spec) as exam:
        return diagnose(exam), exam.results


class SelfCheck:
    """`check("2.5a", ridge)` runs an exercise's checks on a function and says what it sees."""

    quiet = staticmethod(quiet)

    def __init__(self, specs: dict[str, Any]) -> None:
        self._specs = specs

    def __call__(self, key: str, function: Any) -> None:
        spec = self._specs[key]
        finding, results = examine(function, spec)
        checks = [table(check_rows(results, spec))]
        if foretells_points(spec):
            points = points_text(total(results), sum(result.points for result in results))
            checks.append(paragraph(f"In grading this earns {points}."))
        if finding is None:
            words = [spec["praise"], "" if foretells_points(spec) else ONLY_EXAMPLES]
            if spec["compatibility"] and not self.is_right(key, function):
                words = [OTHER_VERSION]
            display(
                box(output.RIGHT, f"✓ Exercise {key}: right", [*map(paragraph, words), *checks])
            )
            return
        pieces = list(map(paragraph, finding.advice.split("\n\n")))
        if finding.name == NOT_ATTEMPTED:
            display(box(output.BLANK, f"○ Exercise {key}: not attempted", pieces))
        else:
            pieces += [listing(finding.line), listing(finding.evidence), *checks]
            pieces += [paragraph(finding.reread and f"Section to reread: “{finding.reread}”.")]
            display(box(output.WRONG, f"✗ Exercise {key}: {finding.name}", pieces))
        # `nbgrader validate` only notices a cell that raises.
        if os.environ.get("NBGRADER_VALIDATING"):
            raise AssertionError(f"Exercise {key}: {finding.name}. {finding.advice}")

    def is_right(self, key: str, function: Any) -> bool:
        """Whether the function passes the checks, with the libraries as they are installed."""
        with examining(function, self._specs[key] | {"compatibility": None}) as exam:
            return exam.passed

    def hints(self, key: str) -> None:
        """Shows hints that open one at a time, from a nudge to nearly the answer."""
        hints = self._specs[key]["hints"]
        numbered = enumerate(map(paragraph, hints), start=1)
        display(stacked([folded(f"Hint {n} of {len(hints)}", hint) for n, hint in numbered]))

    def summary(self) -> None:
        """Shows the state and points of every code exercise, finding its function by name."""
        notebook, rows, earned, possible, all_right = sys._getframe(1).f_globals, [], 0.0, 0.0, True
        for key, spec in self._specs.items():
            finding, results = examine(notebook.get(spec["function"]), spec)
            all_right &= finding is None
            if finding is None:
                sign, state = "✓", "right" if foretells_points(spec) else "right on the examples"
            else:
                sign, state = "○" if finding.name == NOT_ATTEMPTED else "✗", finding.name
            points, shown = sum(result.points for result in results), "?"
            if foretells_points(spec):
                earned, possible = earned + total(results), possible + points
                shown = f"{total(results):g}"
            rows.append((sign, f"Exercise {key}", state, f"{shown}\u00a0/\u00a0{points:g}"))
        headline = "Code exercises" + f": {points_text(earned, possible)}" * bool(possible)
        note = paragraph("Written answers are marked by a person, and are not counted here.")
        display(box(output.RIGHT if all_right else output.BLANK, headline, [table(rows), note]))
