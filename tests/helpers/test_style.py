import base64
import io
from xml.etree import ElementTree

import matplotlib
import matplotlib.pyplot as plt
import pytest
from PIL import Image

from helpers.style import drawing, legend_below, new_figure


@drawing
def draw_example(alt="A rising line."):
    figure, panels = new_figure(2, width=4, height=2.5)
    for ax in panels:
        ax.plot([0, 1], label="line")
    panels[1].plot([1, 0], label="other")
    legend_below(figure)
    return figure, alt


def test_a_picture_is_an_image_whose_alt_text_stays_text():
    alt = 'λ < 1 & "><script>'
    image = ElementTree.fromstring(draw_example(alt)._repr_html_() + "</img>")
    assert image.get("alt") == alt
    png = base64.b64decode(image.get("src").removeprefix("data:image/png;base64,"))
    assert Image.open(io.BytesIO(png)).size == (480, 300)


def test_drawing_leaves_the_readers_settings_and_figures_alone():
    @drawing
    def draw_badly():
        raise ValueError

    with matplotlib.rc_context({"font.size": 23}):
        before = matplotlib.rcParams.copy(), plt.get_fignums()
        draw_example()
        with pytest.raises(ValueError):
            draw_badly()
        assert (matplotlib.rcParams.copy(), plt.get_fignums()) == before


def test_the_readers_own_style_does_not_reach_a_picture():
    with matplotlib.style.context("dark_background"):
        dark = draw_example().png
    assert dark == draw_example().png


def test_the_legend_names_each_thing_once():
    (legend,) = draw_example().figure.legends
    assert [text.get_text() for text in legend.get_texts()] == ["line", "other"]
