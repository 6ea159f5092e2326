"""Defines the `[site]` section of course.toml, and the links to Colab that follow from it."""

import re
from urllib.parse import quote

from pydantic import BaseModel, ConfigDict, field_validator

URL_START = r"(?:https?://)?(?:www\.)?"
# This matches github.com/OWNER/NAME, perhaps followed by a branch and a folder.
REPOSITORY_ADDRESS = re.compile(
    URL_START + r"github\.com/(?P<owner>[\w-]+)/(?P<name>[\w.-]+?)(?:\.git)?"
    r"(?:/(?:tree|blob)/(?P<branch_and_folder>[\w./%-]+?))?/*",
    re.IGNORECASE,
)
# This matches OWNER.github.io, perhaps followed by /NAME.
PAGES_ADDRESS = re.compile(
    URL_START + r"(?P<owner>[\w-]+)\.github\.io(?:/(?P<name>[\w.-]+))?/*", re.IGNORECASE
)


def _colab_folder(address: str) -> str:
    """Returns Colab's address for a folder on GitHub. Raises ValueError for one elsewhere."""
    found = REPOSITORY_ADDRESS.fullmatch(address) or PAGES_ADDRESS.fullmatch(address)
    if not found:
        raise ValueError(
            "Colab opens notebooks only from GitHub. Give the public repository that holds the "
            "site, as https://github.com/OWNER/REPOSITORY, or leave the address out."
        )
    owner = found["owner"]
    repository = found["name"] or f"{owner}.github.io"
    branch_and_folder = found.groupdict().get("branch_and_folder") or "main"
    return f"https://colab.research.google.com/github/{owner}/{repository}/blob/{branch_and_folder}"


class SiteSettings(BaseModel):
    """Says which assignments are public, what the front page says, and where the site is kept."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    assignments: list[str] = []
    title: str = "Course notebooks"
    summary: str = ""
    address: str = ""

    @field_validator("address")
    @classmethod
    def _require_github(cls, address: str) -> str:
        """Returns the address. Raises ValueError if one is given that Colab cannot open."""
        if address:
            _colab_folder(address)
        return address

    def colab_link(self, path: str) -> str:
        """Returns the link that opens the notebook at this path of the site, or "" if none can."""
        if not self.address:
            return ""
        return f"{_colab_folder(self.address)}/{quote(path)}"
