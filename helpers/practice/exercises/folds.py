"""Declares Exercise 2.9a."""

import math

import numpy as np
from numpy.random import RandomState

from course.exercises import Check, Exercise, Mistake
from helpers import reference
from helpers.practice.observers import draw_folds
from helpers.practice.readers import read_folds

CROSS_VALIDATION = "Part 4: Choosing λ by cross-validation"


def blocks(n: int, size: int, count: int) -> list[np.ndarray]:
    """Returns so many folds of `size` neighbouring rows, cut short where the n rows run out."""
    return [np.arange(n)[i * size : (i + 1) * size] for i in range(count)]


def with_a_fold_of_leftovers(n: int, k: int) -> list[np.ndarray]:
    """Returns k equal folds, and one more if any rows are left over."""
    folds = blocks(n, n // k, k)
    if n % k:
        folds.append(np.arange(n - n % k, n))
    return folds


def dividing(rng: RandomState) -> list[tuple]:
    """Draws cases in which k divides n, among them k = 2 and k = n."""
    size, k = rng.randint([5, 3], [9, 5]).tolist()
    return [(size * k, k), (2 * size, 2), (k + 2, k + 2)]


def with_leftovers(rng: RandomState) -> list[tuple]:
    """Draws cases with one row left over, all but one, and some, in long and in short folds."""
    small, medium, large = rng.randint([3, 7, 10], [6, 10, 14]).tolist()
    # Each case is (n, k).
    return [
        (6 * small + 5, 6),
        (4 * medium + 1, 4),
        (10 * large + 3, 10),
        (medium + 2, medium),
        (3 * small + 2, 3),
    ]


# The parts of a reading that say whether k folds hold every row once.
SHARING_OUT = ["number of folds", "rows left out", "rows used twice", "rows that do not exist"]

K_FOLDS = Exercise(
    key="2.9a",
    reference=reference.k_folds,
    returns="a list of k arrays, each holding the whole-number row numbers of one fold",
    reader=read_folds,
    show_expected=False,
    parts=[*SHARING_OUT, "first and last row", "uneven sizes"],
    reread=CROSS_VALIDATION,
    hints=[
        "Start from all the row numbers, `np.arange(n)`. The task is to share them out.",
        "Think of dealing n cards to k players, one card at a time. Can any card be left over? "
        "Can one player end up with two cards more than another?",
        "When you deal, the first player gets rows 0, k, 2k and so on, which is a slice with a "
        "step. Or search NumPy's manual for a way to split an array into unequal parts.",
    ],
    examples=[(7, 3)],
    checks=[
        Check("When k divides n, it shares out the rows into k equal folds", 1, dividing),
        Check(
            "When k does not divide n, it shares out the rows into k folds",
            1,
            with_leftovers,
            parts=SHARING_OUT,
        ),
        Check("It does so with sizes that differ by at most one", 1, with_leftovers),
    ],
    mistakes=[
        Mistake(
            "Leftover rows dropped",
            "When k does not divide n, some rows are in no fold. With 7 rows and 3 folds of 2, "
            "where does the seventh go?",
            lambda n, k: blocks(n, n // k, k),
        ),
        Mistake(
            "Rows numbered from 1",
            "Your row numbers start at 1, so row 0 is in no fold. They run from 0 to n − 1.",
            [
                lambda n, k: [fold + 1 for fold in reference.k_folds(n, k)],
                lambda n, k: [fold + 1 for fold in reference.k_folds(n - 1, k)],
            ],
        ),
        Mistake(
            "Last row left out",
            "Row n − 1 is in no fold. The rows run from 0 to n − 1, both included.",
            lambda n, k: reference.k_folds(n - 1, k),
        ),
        Mistake(
            "One row too many",
            "There is no row n: with n rows, the last one is n − 1.",
            lambda n, k: reference.k_folds(n + 1, k),
        ),
        Mistake(
            "A single number is split",
            "`array_split` needs all the row numbers as its first argument. A single number such "
            "as n only says how many there are.",
            error="type 'int' has no len",
            in_call="array_split",
        ),
        Mistake(
            "Equal folds assumed",
            "This step needs pieces of one fixed length, and what it was given does not fit that. "
            "When k does not divide n, some folds have to be one row longer than others.",
            error="equal division|cannot reshape|inhomogeneous",
        ),
        Mistake(
            "Row numbers are floats",
            "The folds hold floats such as 2.0, which cannot pick out rows. They have to be "
            "integers.",
            error="The folds hold floats",
        ),
        Mistake(
            "Numbers in place of folds",
            "You return one flat list of numbers, such as rows, sizes or fold labels. Each of its "
            "k items should itself be an array, which holds the row numbers of one fold.",
            error="Each fold is a single number",
        ),
        Mistake(
            "Pairs in place of folds",
            "Each item of your list is a pair, such as training rows and validation rows. It "
            "should be one array, which holds only the row numbers of that fold.",
            error="Each fold is a pair",
        ),
        Mistake(
            "Training rows in place of folds",
            "Every row is in all of your folds but one, as it is in the rounds' training sets. A "
            "fold holds the rows that its round leaves out, for validation. In each pair from "
            "`KFold`, those come second.",
            error="Each row is in all the folds but one",
        ),
        Mistake(
            "One list too many",
            "An item of your list holds arrays or lists, where it should hold row numbers.",
            error="The folds are nested too deeply",
        ),
        Mistake(
            "Bounds in place of rows",
            "Each item of your list says where a fold starts and stops. It should hold every row "
            "number of that fold.",
            error="Each fold is a start and a stop",
        ),
        Mistake(
            "Masks in place of row numbers",
            "Each of your folds says True or False. It should hold the numbers of its rows.",
            error="The folds hold True and False",
        ),
        Mistake(
            "Leftover rows not spread out",
            "Two folds differ in size by more than one, as when one fold takes all the leftover "
            "rows. Give each leftover row to a different fold.",
            lambda n, k: np.split(np.arange(n), n // k * np.arange(1, k)),
        ),
        Mistake(
            "k taken for the size of a fold",
            "You return about n / k folds. k should be the number of folds, not the number of "
            "rows in each.",
            [
                lambda n, k: blocks(n, k, math.ceil(n / k)),
                lambda n, k: blocks(n, k, n // k),
                lambda n, k: reference.k_folds(n, n // k),
            ],
        ),
        Mistake(
            "Leftover rows get their own fold",
            "When k does not divide n you make more than k folds. Each leftover row has to join a "
            "different one of the k folds.",
            [
                lambda n, k: blocks(n, n // k, math.ceil(n / (n // k))),
                with_a_fold_of_leftovers,
            ],
        ),
        Mistake(
            "Fold size rounded up",
            "Your folds look as if their size were rounded up, so that too few rows remain for "
            "the last ones. Only some folds should get an extra row.",
            [
                lambda n, k: blocks(n, math.ceil(n / k), k),
                lambda n, k: blocks(n, n // k + 1, k),
                lambda n, k: blocks(n, math.ceil(n / k), math.ceil(n / math.ceil(n / k))),
            ],
        ),
        Mistake(
            "Wrong number of folds",
            "There should be exactly k folds, and you do not always return that many.",
            shows={"number of folds": None},
        ),
        Mistake(
            "Random draws repeat rows",
            "Your code draws at random, and some row is used more than once. If each fold is "
            "drawn separately, a draw can take a row that an earlier one took. Shuffle all the "
            "rows once, and then share them out.",
            shows={"rows used twice": None},
            mentions=["choice", "choices", "randint", "integers", "sample"],
        ),
        Mistake(
            "Overlapping folds",
            "Some row is used more than once. That can happen when two slices overlap, or when "
            "the rows are shuffled anew for each fold. Each row should go to one fold only.",
            shows={"rows used twice": None},
        ),
        Mistake(
            "Rows left out",
            "Some row is in no fold. Together the folds have to hold all n rows, whether or not k "
            "divides n.",
            shows={"rows left out": None},
        ),
        Mistake(
            "Rows that do not exist",
            "A fold holds a number outside 0 to n − 1.",
            shows={"rows that do not exist": None},
        ),
        Mistake(
            "Uneven folds",
            "Two folds differ in size by more than one.",
            shows={"uneven sizes": None},
        ),
    ],
    picture=draw_folds,
)
