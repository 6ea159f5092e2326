import base64
from xml.etree import ElementTree

import matplotlib
import matplotlib.pyplot as plt
import pytest
from bs4 import BeautifulSoup
from matplotlib.figure import Figure

from course.explorers.for_site import FOR_SITE
from course.explorers.picture import Picture
from helpers.style import drawing, legend_below, new_figure


@drawing
def draw_example(alt="A rising line."):
    figure, panels = new_figure(2, width=4, height=2.5)
    for ax in panels:
        ax.plot([0, 1], label="line")
    panels[1].plot([1, 0], label="other")
    legend_below(figure)
    return figure, alt


@drawing
def draw_slope(slope, reuse):
    figure, (ax,) = new_figure(reuse=reuse)
    ax.bar([0], [slope], color="blue", label="bar")
    if slope > 1:
        ax.plot([0, slope], color="red", label="line")
    ax.set(title=f"Slope {slope}", xlim=(-1, 2), ylim=(0, 3 if slope < 3 else 9))
    legend_below(figure)
    return figure, "A slope."


def words_in(image):
    svg = ElementTree.fromstring(base64.b64decode(image["src"].partition(",")[2]))
    return [text.text for text in svg.iter("{http://www.w3.org/2000/svg}text")]


def test_a_picture_is_an_image_for_each_panel_and_its_alt_text_stays_text():
    alt = 'λ < 1 & "><script>'
    page = BeautifulSoup(draw_example(alt)._repr_html_(), "html.parser")
    panels = page.select("div > img")
    assert [image["alt"] for image in panels] == [alt, ""]
    assert all("0.0" in words_in(image) for image in panels)
    assert page.get_text().split() == ["line", "other"]


def test_on_the_site_a_picture_takes_the_pages_colours(monkeypatch):
    monkeypatch.setenv(FOR_SITE, "1")
    page = BeautifulSoup(draw_example('"><b>')._repr_html_(), "html.parser")
    assert page.div["aria-label"] == '"><b>' and len(page.select(".panels > svg")) == 2
    assert all("var(--ink" in text["style"] for text in page.select("text"))


def test_any_other_figure_is_one_image():
    figure = Figure()
    figure.suptitle("Above")
    figure.subplots(2)[1].set_title("Below")
    (image,) = BeautifulSoup(Picture(figure, "Two rows.")._repr_html_(), "html.parser")("img")
    assert {"Above", "Below"} <= set(words_in(image))


def test_a_reused_figure_shows_what_a_new_one_would():
    for slope in [1, 2, 5, 1]:
        reused, new = draw_slope(slope, "slope"), draw_slope(slope, "")
        assert (reused.panels, reused.legend) == (new.panels, new.legend)
    assert draw_slope(2, "slope").figure is reused.figure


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
        dark = draw_example().panels
    assert dark == draw_example().panels


def test_the_legend_names_each_thing_once():
    (legend,) = draw_example().figure.legends
    assert [text.get_text() for text in legend.get_texts()] == ["line", "other"]
