import re

from tests.courses import ROOT


def test_all_of_the_sql_is_in_the_store():
    sql = re.compile(r"(import|from) sqlite3\b|\bdb\.execute")
    users = [path for path in ROOT.glob("course/**/*.py") if sql.search(path.read_text("utf-8"))]
    assert {path.relative_to(ROOT).parts[1] for path in users} == {"store"}
