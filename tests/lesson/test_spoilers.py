"""No result is in view before the reader has asked for it, on the site or after Run All."""

from itertools import pairwise

import pytest

from helpers.regularization.figures.digits import IMAGE_COUNTS, explore_digits
from tests.lesson.test_points_and_times import NOTEBOOKS


def is_spoiler(cell):
    return "spoiler" in cell.metadata.get("tags", [])


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_result_is_folded_if_the_text_that_reads_it_out_is(name):
    for result, text in pairwise(NOTEBOOKS[name]):
        is_read_out = result.cell_type == "code" and text.cell_type == "markdown"
        if is_read_out and is_spoiler(text) and "explore_" not in result.source:
            assert is_spoiler(result), result.id


def test_the_digits_explorer_draws_the_dip_only_when_the_slider_has_passed_it():
    def points_of_least_squares(**settings):
        picture = explore_digits.draw(**explore_digits.start() | settings, trainer=None)
        (line,) = (one for one in picture.figure.axes[0].lines if "least" in one.get_label())
        return len(line.get_ydata())

    assert points_of_least_squares() == 1
    assert points_of_least_squares(n_images=300) == len(IMAGE_COUNTS)
