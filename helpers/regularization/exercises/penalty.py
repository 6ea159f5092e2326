"""Declares Exercise 2.2."""

from course.exercises import Check, Exercise, Mistake
from helpers import reference
from helpers.regularization.readers import (
    Penalty,
    Strength,
    accepting_old_and_new_settings,
    read_model,
)

REGULARIZED_MODEL = Exercise(
    key="2.2",
    reference=reference.regularized_model,
    returns="one `LogisticRegression(...)` model",
    reader=read_model,
    compatibility=accepting_old_and_new_settings,
    parts=["penalty", "strength", "trained"],
    starter=lambda: reference.regularized_model() | {"strength": Strength.AS_GIVEN},
    reread="Regularization, the easy way",
    hints=[
        "The penalty is already there, but so weak that it does nothing. One number controls it.",
        "`C` works backwards: it is one over the strength of the penalty.",
        "Make `C` much smaller. Try powers of ten from 1 downwards, and watch the test accuracy.",
    ],
    checks=[Check("The model has an L2 penalty of a useful strength", 1, lambda rng: [()])],
    mistakes=[
        Mistake(
            "Model cannot be fitted",
            "scikit-learn looks at a model's settings only when it is fitted, and then it refuses "
            "these. Its message below names the setting.",
            error="Fitting it fails",
        ),
        Mistake(
            "Penalty switched off",
            "The settings of your model leave it with no penalty at all.",
            shows={"penalty": Penalty.NONE},
        ),
        Mistake(
            "Not an L2 penalty",
            "Your model's settings ask for an L1 penalty or a mixed one, which come later. L2 is "
            "the default, so only its strength needs changing.",
            shows={"penalty": Penalty.L1},
        ),
        Mistake(
            "C above 1",
            "Your model's `C` is above 1, which is too weak a penalty. Did you give the model an "
            "`alpha`? Only the newest scikit-learn has that setting, and it stands for 1 / C. Set "
            "`C`, from 0.001 to 1.",
            shows={"strength": Strength.TOO_WEAK},
            mentions=["alpha"],
        ),
        Mistake(
            "C unchanged",
            "The model that you return still has `C=1e10`. The model that you were given has an "
            "L2 penalty already, but with that `C` it is too weak to matter. It is `C` that has "
            "to change.",
            shows={"strength": Strength.AS_GIVEN},
        ),
        Mistake(
            "C made larger",
            "A larger `C` means a weaker penalty, and yours is now above 1e10. Make it smaller.",
            shows={"strength": Strength.WEAKER_THAN_GIVEN},
        ),
        Mistake(
            "Penalty too weak",
            "Your `C` is above 1, and a larger `C` means a weaker penalty. Choose one from 0.001 "
            "(also written `1e-3`) to 1.",
            shows={"strength": Strength.TOO_WEAK},
        ),
        Mistake(
            "C too small",
            "Your `C` is below 0.001. A penalty of that strength pushes the weights almost to "
            "zero, and the model can hardly learn. Choose a `C` from 0.001 to 1.",
            shows={"strength": Strength.TOO_STRONG},
        ),
        Mistake(
            "Model already trained",
            "Return the model without calling `fit`. The cells below train it on each split.",
            shows={"trained": True},
        ),
    ],
    show_expected=False,
    praise="The L2 penalty is on. Now see what it does to the two accuracies.",
)
