"""The `[site]` section of course.toml."""

import re
from urllib.parse import quote

from pydantic import BaseModel, ConfigDict, field_validator

HOST = r"(?:https?://)?(?:www\.)?"
REPOSITORY = re.compile(
    HOST + r"github\.com/(?P<owner>[\w-]+)/(?P<name>[\w.-]+?)(?:\.git)?"
    r"(?:/(?:tree|blob)/(?P<place>[\w./%-]+?))?/*",
    re.IGNORECASE,
)
PAGES = re.compile(HOST + r"(?P<owner>[\w-]+)\.github\.io(?:/(?P<name>[\w.-]+))?/*", re.IGNORECASE)


def colab_folder(address: str) -> str:
    """Colab's address for a folder on GitHub. Raises ValueError for an address elsewhere."""
    found = REPOSITORY.fullmatch(address) or PAGES.fullmatch(address)
    if not found:
        raise ValueError(
            "Colab opens notebooks only from GitHub. Give the public repository that holds the "
            "site, as https://github.com/OWNER/REPOSITORY, or leave the address out."
        )
    name = found["name"] or f"{found['owner']}.github.io"
    place = found.groupdict().get("place") or "main"
    return f"https://colab.research.google.com/github/{found['owner']}/{name}/blob/{place}"


class SiteSettings(BaseModel):
    """Which assignments are public, what the front page says, and where the site is published."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    assignments: list[str] = []
    title: str = "Course notebooks"
    summary: str = ""
    address: str = ""

    @field_validator("address")
    @classmethod
    def _is_on_github(cls, address: str) -> str:
        if address:
            colab_folder(address)
        return address

    def colab_link(self, path: str) -> str:
        """The link that opens the notebook at this path of the site; empty with no address."""
        return f"{colab_folder(self.address)}/{quote(path)}" if self.address else ""
