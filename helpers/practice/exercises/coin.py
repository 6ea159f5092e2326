"""Declares Exercise 2.6."""

from numpy.random import RandomState

from course.exercises import Check, Exercise, Mistake, edit, edit_result
from helpers import reference
from helpers.practice import observers


def tosses(rng: RandomState) -> tuple[int, int]:
    """Draws numbers of heads and tails, which are never equal."""
    heads, tails = rng.choice(range(2, 14), 2, replace=False).tolist()
    return heads, tails


def flat_prior(rng: RandomState) -> list[tuple]:
    """Draws cases with a Beta(1, 1) prior, once with no heads at all."""
    cases = [(*tosses(rng), 1, 1), (*tosses(rng), 1, 1)]
    _, tails = tosses(rng)
    return [*cases, (0, tails, 1, 1)]


def centred_prior(rng: RandomState) -> list[tuple]:
    """Draws cases whose priors have a equal to b."""
    a, other_a = tosses(rng)  # any two different numbers will do
    cases = [(*tosses(rng), a, a), (*tosses(rng), other_a, other_a)]
    _, tails = tosses(rng)
    return [*cases, (0, tails, 3, 3)]


def lopsided_prior(rng: RandomState) -> list[tuple]:
    """Draws cases whose priors lean either way, some with fractional a and b."""
    a, b = tosses(rng)
    heads, _ = tosses(rng)
    fractional = [(heads, 0, a - 0.5, b + 0.25), (*tosses(rng), 1.5, b + 0.75)]
    return [(*tosses(rng), a, b), (*tosses(rng), b, a), *fractional]


DENOMINATOR = "heads + tails + a + b - 2"
FORMULA = f"(heads + a - 1) / ({DENOMINATOR})"

COIN_MAP = Exercise(
    key="2.6",
    reference=reference.coin_map,
    returns="one number between 0 and 1, the estimated chance of heads",
    parts=["estimate"],
    reread="Part 1: How hard does a prior pull?",
    hints=[
        "Write the likelihood and the prior side by side. Each is a power of θ times a power of "
        "1 − θ.",
        "When you multiply two powers of the same thing, the exponents add.",
        "Your posterior now has the form of the rule above. Read off its two exponents, r and s, "
        "and put them in. Take care with the −1 in each of the prior's exponents.",
    ],
    examples=[(1, 0, 2, 2), (3, 2, 2, 5)],
    checks=[
        Check("With a flat prior it gives the MLE", 0.5, flat_prior),
        Check("It is right for a prior that is centred on ½", 0.5, centred_prior),
        Check("It is right for a lopsided prior", 1, lopsided_prior),
    ],
    mistakes=[
        Mistake(
            "The mean for the mode",
            "Your result looks like the posterior's mean, and we want its peak (the mode). Look "
            "at the prior's exponents again: they are not simply a and b.",
            edit(FORMULA, "(heads + a) / (heads + tails + a + b)"),
        ),
        Mistake(
            "a and b swapped",
            "In the prior, a goes with θ, as the heads do, and b goes with 1 − θ.",
            edit("heads + a", "heads + b"),
        ),
        Mistake(
            "Denominator's constant wrong",
            "Your result looks as if the denominator were too large by a constant. It should be "
            "the sum of both exponents, so look at what the prior adds to each.",
            edit("- 2", "", "- 1", "+ 2", "+ 1"),
        ),
        Mistake(
            "Numerator's constant wrong",
            "Your result looks as if the numerator were wrong by a constant. It should be the "
            "exponent of θ, so look at what the prior adds to that.",
            edit("- 1", "", "+ 1", "- 2"),
        ),
        Mistake(
            "Denominator lacks a term",
            "Your result looks as if a term were missing from the denominator. That needs the "
            "tosses of both kinds, and both of the prior's numbers.",
            edit("tails + a + b", "tails + a", "tails + b", "a + b")
            + edit("a + b", "a + a", "b + b")
            + edit(DENOMINATOR, "heads + tails"),
        ),
        Mistake(
            "Fraction cut off",
            "Your result looks as if only the whole part of a division were kept, as `//` does. A "
            "chance needs its fractional part.",
            edit("/", "//"),
        ),
        Mistake(
            "The MLE for the MAP",
            "Your result looks like the share of heads, which ignores the prior. Where do a and b "
            "come in?",
            edit(FORMULA, "heads / (heads + tails)"),
        ),
        Mistake(
            "The tails' share",
            "Your result looks as if the numerator counted the tails. θ is the chance of heads.",
            edit("heads + a", "tails + b", "tails + a"),
        ),
        Mistake(
            "Exponents multiplied",
            "Your result looks as if the exponents were multiplied. The posterior is the "
            "likelihood times the prior, but when two powers of θ are multiplied, their exponents "
            "add.",
            edit(
                FORMULA,
                "heads * (a - 1) / (heads * (a - 1) + tails * (b - 1))",
                "heads * a / (heads * a + tails * b)",
            ),
        ),
        Mistake(
            "The height of the peak",
            "Your result looks like a height of the posterior. We want the θ at which its peak "
            "lies.",
            edit_result("result ** (heads + a - 1) * (1 - result) ** (tails + b - 1)"),
        ),
        Mistake(
            "Position in place of θ",
            "`argmax` gives the position of the peak in your list. Look up the θ at that position.",
            seen=observers.position_returned,
            mentions=["argmax"],
        ),
        Mistake(
            "Odds for a chance",
            "Your result looks as if the denominator held only the tails' part, which gives odds. "
            "A chance is one exponent over the sum of both.",
            edit(DENOMINATOR, "tails + b - 1", "tails + b"),
        ),
        Mistake(
            "The prior alone",
            "Your result looks as if it came from the prior alone. Where do the tosses come in?",
            edit(FORMULA, "(a - 1) / (a + b - 2)", "a / (a + b)"),
        ),
        Mistake(
            "Two estimates combined",
            "Your result looks like the average or the product of the MLE and the prior's own "
            "estimate. Multiply the two curves first, and then find the one peak.",
            edit(
                FORMULA,
                "(heads / (heads + tails) + (a - 1) / (a + b - 2)) / 2",
                "(heads / (heads + tails) + a / (a + b)) / 2",
                "heads / (heads + tails) * (a - 1) / (a + b - 2)",
                "heads / (heads + tails) * a / (a + b)",
            ),
        ),
        Mistake(
            "Brackets missing",
            "Your result looks as if only a part of the formula were in the division. Python "
            "divides before it adds. Put brackets round the whole numerator, and round the whole "
            "denominator.",
            # The first divides by the heads alone, and adds the rest of the denominator.
            edit("/", "/ heads - heads +")
            + edit(
                FORMULA,
                "heads + a - 1 / (heads + tails + a + b - 2)",
                "heads + a - 1 / heads + tails + a + b - 2",
                "(heads + a - 1) / (heads + a - 1) + (tails + b - 1)",
            ),
        ),
    ],
    absolute_tolerance=1e-3,  # room for trying a thousand values of θ, as the first assignment does
)
