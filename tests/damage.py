"""Ways in which a notebook gets damaged without its answers changing. Each edits it in place."""

import copy
import json

from tests.courses import cell as new_cell


def marks(cell):
    return cell.get("metadata", {}).get("nbgrader", {})


def text(cell):
    return "".join(cell["source"])


def pick(notebook, rng, wanted):
    places = [place for place, cell in enumerate(notebook["cells"]) if wanted(cell)]
    return rng.choice(places) if places else None


def is_answer(cell):
    return marks(cell).get("solution")


def is_code_answer(cell):
    return is_answer(cell) and not marks(cell).get("grade") and "def " in text(cell)


def is_ours(cell):
    return marks(cell).get("locked")


def on_a_cell(wanted):
    def decorate(change):
        def damage(notebook, rng):
            if (place := pick(notebook, rng, wanted)) is not None:
                cells = notebook["cells"]
                cells[place : place + 1] = change(cells[place], rng)

        damage.__name__ = change.__name__
        return damage

    return decorate


def with_source(cell, source):
    return {**copy.deepcopy(cell), "source": source}


def stub_of(cell):
    if not is_code_answer(cell):
        return with_source(cell, "YOUR ANSWER HERE")
    head = next(line for line in text(cell).split("\n") if line.startswith("def "))
    return with_source(cell, f"{head}\n    # YOUR CODE HERE\n    raise NotImplementedError()")


@on_a_cell(marks)
def copied(cell, rng):
    return [cell, copy.deepcopy(cell)]


@on_a_cell(is_answer)
def copied_with_the_stub_left(cell, rng):
    return rng.sample([cell, stub_of(cell)], 2)


@on_a_cell(lambda cell: marks(cell) and cell["cell_type"] == "code" and "\n" in text(cell).strip())
def split(cell, rng):
    lines = text(cell).strip("\n").split("\n")
    cut = rng.randrange(1, len(lines))
    return [with_source(cell, "\n".join(part)) for part in (lines[:cut], lines[cut:])]


@on_a_cell(is_ours)
def locked_cell_deleted(cell, rng):
    return []


@on_a_cell(is_ours)
def locked_cell_edited(cell, rng):
    return [with_source(cell, text(cell) + "\nraise SystemExit")]


@on_a_cell(is_answer)
def type_changed(cell, rng):
    return [{**cell, "cell_type": "markdown" if cell["cell_type"] == "code" else "code"}]


@on_a_cell(is_answer)
def answered_in_a_new_cell(cell, rng):
    new = new_cell(f"new-{rng.random()}", text(cell), cell["cell_type"])
    return rng.choice([[stub_of(cell), new], [new, stub_of(cell)], [new]])


@on_a_cell(marks)
def other_schema_version(cell, rng):
    marks(cell)["schema_version"] = rng.choice([1, 4])
    return [cell]


@on_a_cell(lambda cell: not marks(cell) and cell["cell_type"] == "markdown" and "#" in text(cell))
def from_an_earlier_release(cell, rng):
    return [with_source(cell, text(cell).replace("e", "é", 2))]


@on_a_cell(lambda cell: not marks(cell))
def scratch_work(cell, rng):
    source = rng.choice(["1 / 0", "print('hello')", "!ls", "def broken(:", "%time pass", ""])
    return [cell, new_cell(f"scratch-{rng.random()}", source)]


def reordered(notebook, rng):
    rng.shuffle(notebook["cells"])


def metadata_gone(notebook, rng):
    for cell in notebook["cells"]:
        cell["metadata"] = {}


def metadata_and_ids_gone(notebook, rng):
    for cell in notebook["cells"]:
        cell["metadata"] = {}
        cell.pop("id", None)


def saved_by_colab(notebook, rng):
    notebook["nbformat_minor"] = 0
    notebook["metadata"]["widgets"] = {"application/vnd.jupyter.widget-state+json": {}}
    for cell in notebook["cells"]:
        cell["metadata"]["id"] = cell.pop("id", "Zx3_k")
        cell["source"] = [f"{line.rstrip()}\n" for line in text(cell).split("\n")]
        if cell["cell_type"] == "code":
            cell["outputs"] = [{"output_type": "error", "errorDetails": {"actions": []}}]


def windows_line_ends(notebook, rng):
    for cell in notebook["cells"]:
        cell["source"] = text(cell).replace("\r", "").replace("\n", "\r\n")


def other_kernel(notebook, rng):
    notebook["metadata"] = rng.choice([{}, {"kernelspec": {"name": "conda-env-py"}}])


# In an order in which any selection of them leaves every code answer whole.
DAMAGE = [
    answered_in_a_new_cell,
    copied_with_the_stub_left,
    copied,
    locked_cell_edited,
    locked_cell_deleted,
    other_schema_version,
    from_an_earlier_release,
    scratch_work,
    reordered,
    split,
    type_changed,
    metadata_gone,
    metadata_and_ids_gone,
    saved_by_colab,
    windows_line_ends,
    other_kernel,
]


def save(notebook, folder, name, rng):
    """Under any name, in any layout and encoding."""
    folder.mkdir(parents=True, exist_ok=True)
    name = rng.choice(["{}.ipynb", "Copy of {} (1).ipynb", "{}.IPYNB", "{}.ipynb.txt"]).format(name)
    content = json.dumps(notebook, indent=rng.choice([None, 1]), ensure_ascii=False)
    (folder / name).write_text(content, rng.choice(["utf-8", "utf-8-sig", "utf-16"]))
