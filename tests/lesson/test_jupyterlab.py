"""Each released notebook, alone in a folder, as a student meets it in JupyterLab.

Screenshots are left in pytest's temporary folder (choose it with --basetemp).
"""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.courses import write
from tests.spoilers import FAILING, SPOILERS, spoiler_notebook

pytestmark = pytest.mark.slow

RELEASED = sorted((Path(__file__).parents[2] / "release").glob("*/*.ipynb"))
PATIENCE = 180_000  # milliseconds
SETTINGS = {
    # Every cell stays in the page, whether or not it is scrolled into view.
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}


@pytest.fixture
def notebook(tmp_path):
    """The notebook of a test that names none."""
    return write(tmp_path / "spoilers.ipynb", spoiler_notebook(tmp_path / "authors"))


@pytest.fixture
def lab(tmp_path, notebook):
    """The address of the notebook in a private JupyterLab on loopback."""
    work, runtime = tmp_path / "work", tmp_path / "runtime"
    work.mkdir()
    shutil.copy(notebook, work)
    for plugin, values in SETTINGS.items():
        file = tmp_path / "config/lab/user-settings/@jupyterlab" / f"{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True)
        file.write_text(json.dumps(values))
    token = secrets.token_hex()
    environment = os.environ | {
        "JUPYTER_CONFIG_DIR": str(tmp_path / "config"),
        "JUPYTER_DATA_DIR": str(tmp_path / "data"),
        "JUPYTER_RUNTIME_DIR": str(runtime),
        "JUPYTER_TOKEN": token,
        "IPYTHONDIR": str(tmp_path / "ipython"),
    }
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--ip=127.0.0.1", "--port=0"]
    command += ["--expose-app-in-browser", "--LabApp.extension_manager=readonly"]
    command.append("--JupyterNotebookApp.expose_app_in_browser=True")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")
    log = tmp_path / "jupyterlab.log"
    with log.open("w") as output:
        server = subprocess.Popen(command, cwd=work, env=environment, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + PATIENCE / 1000
        while "is running at" not in log.read_text():
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        url = json.loads(next(runtime.glob("jpserver-*.json")).read_text())["url"]
        yield f"{url}lab/tree/{notebook.name}?token={token}"
    finally:
        server.terminate()
        server.wait()


def run_all(page):
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'"
    )
    page.evaluate("async () => { await jupyterapp.commands.execute('notebook:run-all-cells') }")


def moves(explorer):
    """Work each control once, pausing after each."""
    for handle in explorer.get_by_role("slider").all():
        at_start = float(handle.get_attribute("aria-valuenow")) == 0
        handle.press("ArrowRight" if at_start else "ArrowLeft")
        yield
    for box in explorer.get_by_role("checkbox").all():
        box.click()
        yield
    for buttons in explorer.locator(".widget-toggle-buttons").all():
        buttons.locator("button:not(.mod-active)").first.click()
        yield


@pytest.mark.parametrize("notebook", RELEASED, ids=lambda path: path.stem)
def test_it_runs_cleanly_and_every_control_changes_its_picture(browser, lab, notebook, tmp_path):
    cells = json.loads(notebook.read_text(encoding="utf-8"))["cells"]
    code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    with browser.new_page(viewport={"width": 1400, "height": 1000}) as page:
        page.set_default_timeout(PATIENCE)
        page.goto(lab)
        run_all(page)

        explorers = page.locator(".jp-OutputArea-output > .widget-vbox")
        expected = sum("explore_" in source for source in code[1:])  # all but the set-up cell
        assert expected > 0
        expect(explorers).to_have_count(expected, timeout=PATIENCE)
        for number, explorer in enumerate(explorers.all(), start=1):
            picture = explorer.locator(".widget-html-content")
            before, moved = picture.inner_html(), 0
            for _ in moves(explorer):
                # A control that changes nothing ends here, in a time-out.
                page.wait_for_function(
                    "([box, before]) => box.innerHTML !== before",
                    arg=[picture.element_handle(), before],
                    timeout=60_000,
                )
                before, moved = picture.inner_html(), moved + 1
            assert moved == explorer.locator(":scope > .widget-box > *").count() > 0
            explorer.screenshot(path=tmp_path / f"explorer-{number}.png")

        folds = page.locator(".jp-OutputArea details", has_text="Predict first")
        tags = [cell["metadata"].get("tags", ()) for cell in cells if cell["cell_type"] == "code"]
        expect(folds).to_have_count(sum("spoiler" in one for one in tags), timeout=PATIENCE)
        for fold in page.locator(".jp-OutputArea:has(.result-fold)").all():
            result = fold.locator("pre, img").first
            expect(result).to_be_hidden()
            fold.locator("summary").click()
            expect(result).to_be_visible()

        page.evaluate("jupyterapp.commands.execute('application:toggle-left-area')")
        page.set_viewport_size({"width": 480, "height": 1000})
        for explorer in explorers.all():
            page.wait_for_function(
                "box => box.clientWidth < 480 && box.scrollWidth <= box.clientWidth",
                arg=explorer.element_handle(),
                timeout=10_000,
            )
        page.locator(".jp-MarkdownCell summary").first.press("Enter")
        expect(page.locator(".jp-MarkdownCell details blockquote").first).to_be_visible()

        page.get_by_text("No sliders? Open the still pictures.").last.click()
        expect(page.locator(".jp-OutputArea details[open] img").first).to_be_visible()
        prompts = page.locator(".jp-CodeCell .jp-InputPrompt")
        expect(prompts.last).to_have_text(f"[{len(code)}]:")
        expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
        expect(page.locator(".jp-OutputArea img[src^='data:'][width]:not([alt])")).to_have_count(0)
        expect(page.locator("mjx-container").first).to_be_attached()
        expect(page.locator("mjx-merror")).to_have_count(0)


@pytest.mark.parametrize("interface", ["lab/tree", "notebooks"])
def test_a_fold_hides_any_output_but_an_error_until_it_is_opened(browser, lab, interface, tmp_path):
    closed = "Predict first, then open the result."
    names = ["fold line", *SPOILERS, "plain", *FAILING]
    with browser.new_page(viewport={"width": 1280, "height": 2400}) as page:
        page.set_default_timeout(PATIENCE)
        page.goto(lab.replace("lab/tree", interface))
        run_all(page)
        areas = page.locator(".jp-Cell-outputArea")
        area = {name: areas.nth(position) for position, name in enumerate(names)}
        for name in FAILING:
            expect(area[name]).to_contain_text("Error", use_inner_text=True, timeout=PATIENCE)
        expect(area["plain"]).to_have_text("9 9", use_inner_text=True)
        expect(area["widget"]).to_contain_text("square 9", timeout=PATIENCE)
        page.screenshot(path=tmp_path / "closed.png")
        for name in SPOILERS:
            expect(area[name]).to_have_text(closed, use_inner_text=True)
            expect(area[name].locator("img")).to_be_hidden()
            area[name].locator("summary").first.click()

        for name, text in {"value": "red", "rich": "It is", "cleared": "kept"}.items():
            expect(area[name]).to_contain_text(text, use_inner_text=True)
        expect(area["plot"].locator("img")).to_be_visible()
        expect(area["widget"].get_by_text("square 9")).to_be_visible()
        expect(area["widget"].locator("summary:visible")).to_have_count(1)
        area["widget"].locator(".noUi-base").click(position={"x": 1, "y": 1})
        expect(area["widget"].get_by_text("square 0")).to_be_visible(timeout=PATIENCE)
        page.screenshot(path=tmp_path / "open.png")

        page.evaluate("async () => { await jupyterapp.shell.currentWidget.context.save() }")
        page.reload()
        expect(area["value"]).to_have_text(closed, use_inner_text=True, timeout=PATIENCE)
