import pytest

from tests.course.site.building import without_processes


@pytest.fixture
def unrun():
    with without_processes():
        yield
