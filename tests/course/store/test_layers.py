import re
from graphlib import TopologicalSorter

from course.text.syntax import imported_modules
from tests.courses import ROOT

LAYERS = ["text", "records", "model", "store"]


def test_the_model_imports_no_storage_and_no_file_imports_itself_in_a_circle():
    imports = {}
    for rank, layer in enumerate(LAYERS):
        for path in [*ROOT.glob(f"course/{layer}.py"), *ROOT.glob(f"course/{layer}/*.py")]:
            names = {
                n for n in imported_modules(path.read_text("utf-8")) if n.startswith("course.")
            }
            assert {name.split(".")[1] for name in names} <= {*LAYERS[: rank + 1]}, path
            imports[".".join(path.relative_to(ROOT).with_suffix("").parts)] = names
    TopologicalSorter(imports).prepare()


def test_all_of_the_sql_is_in_the_store():
    sql = re.compile(r"\bsqlite3\b|\bdb\.execute")
    users = [path for path in ROOT.glob("course/**/*.py") if sql.search(path.read_text("utf-8"))]
    assert {path.parent.name for path in users} == {"store"}
