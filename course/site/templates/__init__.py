"""Fills in the site's Jinja templates, which are in this folder."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup
from nbconvert.filters import strip_ansi

ENVIRONMENT = Environment(
    loader=FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
ENVIRONMENT.filters["strip_ansi"] = strip_ansi


def render(template: str, **values: object) -> Markup:
    """Returns the template filled in. Text is escaped unless it is Markup."""
    return Markup(ENVIRONMENT.get_template(template).render(values))
