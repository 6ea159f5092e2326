"""Finds the name that a student meant, where Python does not know the one that they wrote.

Looking alike is not enough: `day` and `days`, or `X_train` and `y_train`, name different things.
"""

import difflib
from collections import Counter
from collections.abc import Iterable

from course.exercises.source import StudentCode
from course.text.names import names_read, variables_bound

LEAST_LIKENESS = 0.8
SHORT_NAME = 3  # letters; with one more it is often another word, as `bday` is beside `day`


def did_you_mean(meant: str | None) -> str:
    """Returns a space and a question that offers this name. For None it returns nothing."""
    return f" Did you mean `{meant}`?" if meant else ""


def letters_of(name: str) -> str:
    """Returns a name in lower case and without its underscores."""
    return name.lower().replace("_", "")


def letters_apart(one: str, other: str) -> int:
    """Returns how many letters only one of two names has, whatever their order."""
    counts = Counter(letters_of(one))
    counts.subtract(letters_of(other))
    return sum(map(abs, counts.values()))


def lookalikes(name: str, known: Iterable[str]) -> list[str]:
    """Returns those of the known public names that look like this one."""
    alike = []
    for other in known:
        if other == name or other.startswith("_"):
            continue
        if difflib.SequenceMatcher(a=name.lower(), b=other.lower()).ratio() >= LEAST_LIKENESS:
            alike.append(other)
    return alike


def misspelt_name(name: str, known: Iterable[str]) -> str | None:
    """Returns the known name that a slip of the hand turns into this one, if there is just one.

    A slip changes the case or the order of letters, or else adds or drops one letter.
    """
    alike = lookalikes(name, known)
    nearest = [other for other in alike if letters_apart(name, other) == 0]
    if not nearest:
        for other in alike:
            if letters_apart(name, other) == 1 and min(len(name), len(other)) > SHORT_NAME:
                nearest.append(other)
    return nearest[0] if len(nearest) == 1 else None


def are_of_one_family(one: str, other: str) -> bool:
    """Says whether two names differ just by a plural or a number, as a person means them to."""
    shorter, longer = sorted([letters_of(one), letters_of(other)], key=len)
    ending = longer.removeprefix(shorter)
    return ending == "s" or ending.isdigit()


def misspelt_variable(
    name: str, usable: Iterable[str], code: StudentCode, is_called: bool
) -> str | None:
    """Returns the one of the `usable` names that was meant by an undefined name, if that shows.

    It shows by a slip of the hand, or because the code has no other use for a name like it.
    """
    alike = lookalikes(name, usable)
    unrelated = [other for other in alike if not are_of_one_family(name, other)]
    if meant := misspelt_name(name, unrelated):
        return meant

    unused = set(alike) - set(names_read(*code.definitions))
    unused -= {definition.name for definition in code.definitions}
    if not is_called:  # most of the notebook's data has nothing to do with this answer
        unused &= set(variables_bound(*code.definitions))
    return unused.pop() if len(unused) == 1 else None
