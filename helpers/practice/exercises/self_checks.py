"""Gathers the self-checks of the notebook's exercises."""

from course.exercises import self_checks
from helpers.practice.exercises.coin import COIN_MAP
from helpers.practice.exercises.cross_validation import CV_ERROR
from helpers.practice.exercises.folds import K_FOLDS
from helpers.practice.exercises.lasso import SOFT_THRESHOLD
from helpers.practice.exercises.model_selection import CHOOSE_AND_TEST
from helpers.practice.exercises.scale import STANDARDIZE
from helpers.practice.exercises.variance import BIAS_VARIANCE

SELF_CHECKS = self_checks(
    COIN_MAP, BIAS_VARIANCE, STANDARDIZE, K_FOLDS, CV_ERROR, SOFT_THRESHOLD, CHOOSE_AND_TEST
)
