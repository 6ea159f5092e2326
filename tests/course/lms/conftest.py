"""These tests read a download by collecting it, so they use the same small course."""

from tests.course.collect.conftest import template, tiny

__all__ = ["template", "tiny"]
