"""Defines the `Exercise` that authors use, in a module or in the notebook itself. Staff only."""

import inspect
import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from course.exercises.declaration import Check, DeclarationError, Family, Mistake, PastedAnswer
from course.exercises.edits import Edit
from course.exercises.grading import RecordedExercise
from course.exercises.placement import Placement, current_placement
from course.exercises.preview import show_after_cell

NOT_GIVEN: Any = object()
POSITIONAL = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)


def as_arguments(inputs: Any, takes_one: bool) -> list[tuple]:
    """Returns a tuple of arguments for each input. A lone argument needs no tuple around it."""
    if isinstance(inputs, str | tuple | dict) or not hasattr(inputs, "__iter__"):
        raise DeclarationError(
            f"The inputs have to be a list, with an entry for each call. They are {inputs!r:.80}."
        )
    cases = []
    for entry in inputs:
        is_arguments = isinstance(entry, tuple) and (len(entry) == 1 or not takes_one)
        cases.append(entry if is_arguments else (entry,))
    if not cases:
        raise DeclarationError("The list of inputs is empty.")
    return cases


def drawn_arguments(family: Family, takes_one: bool, rng: Any) -> list[tuple]:
    """Calls the author's function that draws inputs, and returns each input as a tuple."""
    return as_arguments(family(rng), takes_one)


def takes_one_argument(reference: Any, call: Callable[..., Any] | None) -> bool:
    """Says whether each input can only be one argument, whatever its type is."""
    parameters = list(inspect.signature(call or reference).parameters.values())
    parameters = parameters[1:] if call else parameters
    return len(parameters) == 1 and parameters[0].kind in POSITIONAL


def checks_for(
    reference: Any, inputs: Any, options: dict[str, Any], is_variable: bool
) -> list[Check]:
    """Returns the checks of an exercise in a notebook, and puts any examples among the options."""
    checks = list(options.pop("checks", ()))
    if checks and inputs is not None:
        raise DeclarationError("Give either `inputs` or `checks`, which have inputs of their own.")
    if is_variable:
        return checks or [Check("Its value", 1)]
    call = options.get("call")
    if inputs is not None:
        checks = [Check("Its results for all the inputs", 1, inputs)]
    if not checks:
        parameters = list(inspect.signature(call or reference).parameters)
        if len(parameters) > bool(call):
            raise DeclarationError("It needs `inputs`, such as `inputs=lambda rng: [(1, 2)]`.")
        return [Check("Its result", 1)]
    takes_one = takes_one_argument(reference, call)
    fixed = []
    for check in checks:
        if callable(check.inputs):
            check.inputs = partial(drawn_arguments, check.inputs, takes_one)
        else:
            check.inputs = as_arguments(check.inputs, takes_one)
            fixed.append(check.inputs[0])
    if examples := options.get("examples") or fixed:
        options["examples"] = as_arguments(examples, takes_one)
    return checks


def flattened_edits(edits: Sequence[Any], name: str, reference: Any) -> list[Edit]:
    """Returns as one list the edits that calls such as `edit` gave for the mistake `name`."""
    if not all(isinstance(from_one_call, list) for from_one_call in edits):
        raise DeclarationError(
            f"After its advice, the mistake '{name}' takes only edits, such as `edit('+', '-')`. "
            "Give anything else by name, as in `earns=0.5`."
        )
    if not inspect.isfunction(reference):
        raise DeclarationError(
            f"The mistake '{name}' is an edit, and in a notebook only a function can be edited. "
            "Paste a wrong class below it, or give a wrong `value`."
        )
    flattened: list[Edit] = []
    for from_one_call in edits:
        flattened += from_one_call
    return flattened


class Exercise(RecordedExercise):
    """Declares a function, class or variable for students to write."""

    placement: Placement | None = None  # where it stands, if it is declared in a notebook

    def _ipython_display_(self) -> None:
        """Shows nothing when it is a cell's value, since its preview follows."""

    @classmethod
    def here(
        cls,
        answer: Any = NOT_GIVEN,
        /,
        *,
        inputs: Family | Sequence[Any] | None = None,
        hints: Sequence[str] = (),
        **options: Any,
    ) -> "Exercise":
        """Declares the exercise whose reference is in the answer cell above.

        Name the `answer` only if that cell defines several things. The `options` are the further
        fields of a `Declaration`.
        """
        notebook = sys._getframe(1).f_globals
        placement = current_placement()
        if placement.name not in notebook:
            raise DeclarationError(f"`{placement.name}` is not defined. Run its answer cell first.")
        reference = notebook[placement.name]
        is_code = inspect.isroutine(reference) or inspect.isclass(reference)
        is_called = is_code or inputs is not None or "call" in options
        if is_called and not (callable(reference) or "call" in options):
            raise DeclarationError(f"`{placement.name}` is a variable, so it takes no `inputs`.")
        checks = checks_for(reference, inputs, options, is_variable=not is_called)
        usual: dict[str, Any] = {"key": placement.key, "reread": placement.heading, "returns": ""}
        exercise = cls(
            reference=reference,
            name=placement.name,
            variable=None if is_called and callable(reference) else placement.name,
            checks=checks,
            hints=[hints] if isinstance(hints, str) else list(hints),
            mistakes=list(options.pop("mistakes", ())),
            **usual | options,
        )
        exercise.placement = placement
        placement.declared.append(exercise)
        if placement.is_in_jupyter:
            show_after_cell(exercise, placement)
        return exercise

    def mistake(
        self, name: str, advice: str, *edits: list[Edit], value: Any = NOT_GIVEN, **options: Any
    ) -> Any:
        """Adds a mistake, and returns a decorator for the wrong function or class that makes it.

        The mistake may instead be made by any of these `edits` of the answer, and a variable's by
        its wrong `value`. The `options` are the further fields of a `Mistake`, such as the share
        that it `earns`.
        """
        if "recording" in vars(self):
            raise DeclarationError(f"The mistake '{name}' has to be in its exercise's own cell.")
        mistake = Mistake(name, advice, **options)
        self.mistakes = [*self.mistakes, mistake]
        if edits:
            mistake.made_by = flattened_edits(edits, name, self.reference)
            return None
        if value is not NOT_GIVEN:
            mistake.made_by = PastedAnswer(value)
            return None  # or Jupyter would show the decorator

        def paste(wrong: Any) -> Any:
            notebook = sys._getframe(1).f_globals
            own_name = wrong.__name__
            if self.variable and inspect.isfunction(wrong):
                mistake.made_by = PastedAnswer(wrong())
            else:
                mistake.made_by = PastedAnswer(wrong, own_name, notebook)
            if inspect.isclass(wrong):  # a result is compared by the name of its class too
                wrong.__name__ = self.reference.__name__
            # A wrong answer may have the right one's name, and must not take its place.
            return notebook.get(own_name, wrong)

        return paste
