import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import HTML, display
from IPython.utils.capture import capture_output

from course.explorers.folding import folded
from course.explorers.for_site import FOR_SITE


@pytest.fixture
def notebook(monkeypatch):
    shell = InteractiveShell()
    monkeypatch.setattr(InteractiveShell, "_instance", shell)
    monkeypatch.setattr(shell, "kernel", object(), raising=False)


def test_text_and_pictures_go_into_one_closed_fold(notebook):
    with capture_output() as cell, folded():
        print("1 < 2")
        display(HTML("<img>"))
    (output,) = cell.outputs
    assert cell.stdout == ""
    assert output.data["text/html"].startswith("<details><summary")
    assert output.data["text/html"].endswith("<pre>1 &lt; 2\n</pre><img></details>")


def test_a_png_and_a_plain_value_go_into_the_fold_too(notebook):
    with capture_output() as cell, folded():
        display({"image/png": b"png", "text/plain": "a plot"}, raw=True)
        display({"text/plain": "[1, 2]"}, raw=True)
    (output,) = cell.outputs
    assert 'base64,cG5n" alt="a plot"><pre>[1, 2]</pre></details>' in output.data["text/html"]


def test_an_error_is_raised_and_what_came_before_it_is_kept(notebook):
    with capture_output() as cell, pytest.raises(ZeroDivisionError), folded():
        print("so far")
        print(1 / 0)
    assert "so far" in cell.outputs[0].data["text/html"]


def test_the_site_gets_the_output_as_it_is(notebook, monkeypatch):
    monkeypatch.setenv(FOR_SITE, "1")
    with capture_output() as cell, folded():
        print("9")
    assert (cell.stdout, cell.outputs) == ("9\n", [])
