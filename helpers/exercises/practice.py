"""The self-checks of Exercises 2.6 to 2.11."""

from helpers.exercises.framework import self_checks
from helpers.exercises.practice_coin import COIN_MAP
from helpers.exercises.practice_cv import CV_ERROR
from helpers.exercises.practice_folds import K_FOLDS
from helpers.exercises.practice_lasso import SOFT_THRESHOLD
from helpers.exercises.practice_scale import STANDARDIZE
from helpers.exercises.practice_variance import BIAS_VARIANCE
from helpers.exercises.practice_verdict import CHOOSE_AND_TEST

SELF_CHECKS = self_checks(
    COIN_MAP, BIAS_VARIANCE, STANDARDIZE, K_FOLDS, CV_ERROR, SOFT_THRESHOLD, CHOOSE_AND_TEST
)
