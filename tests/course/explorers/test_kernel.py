from unittest import mock

import numpy  # noqa: F401  (loads a BLAS)
from threadpoolctl import threadpool_info, threadpool_limits

from course.explorers.kernel import keep_notebook_quick


def threads():
    return {library["num_threads"] for library in threadpool_info()}


def test_a_notebook_keeps_to_one_thread_and_anything_else_is_left_alone(monkeypatch):
    monkeypatch.setattr("gc.freeze", mock.Mock())
    with threadpool_limits(2):
        keep_notebook_quick()
        assert threads() == {2}
        monkeypatch.setattr("course.explorers.kernel.get_ipython", mock.Mock)
        keep_notebook_quick()
        assert threads() == {1}
