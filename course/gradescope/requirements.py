"""Lists the libraries that Gradescope has to install, for `build.py` to put in the zip.

`templates/setup.sh` installs what `requirements.txt` names, in the versions of `versions.txt`, so
that students' code meets the same libraries there as on the instructor's machine.
"""

from collections.abc import Iterable
from importlib import metadata

from course.text.syntax import imported_modules

OUR_DISTRIBUTION = "regularization-course"


def is_direct_install(distribution: metadata.Distribution) -> bool:
    """Returns whether a library was installed from a folder or a URL, and not from an index."""
    installer = distribution.read_text("INSTALLER") or ""
    if installer.strip() == "conda":  # its packages name the folder in which they were built
        return False
    return bool(distribution.read_text("direct_url.json"))


def installed_versions() -> dict[str, str]:
    """Returns the version of each library that was installed here from an index, by its name.

    One from a folder or a URL is left out, because an index may hold another of the same name.
    """
    versions: dict[str, str] = {}
    for distribution in metadata.distributions():
        name = distribution.name
        if not name or name == OUR_DISTRIBUTION or is_direct_install(distribution):
            continue
        public_version, _, _ = distribution.version.partition("+")  # no index has "2.1+cpu"
        versions.setdefault(name, public_version)  # of two copies, Python imports the first
    return versions


def libraries_imported_by(sources: Iterable[str]) -> set[str]:
    """Returns the names of the installed libraries that provide the modules this code imports."""
    libraries_by_package = metadata.packages_distributions()
    libraries: set[str] = set()
    for source in sources:
        for module in imported_modules(source):
            package, _, _ = module.partition(".")
            libraries.update(libraries_by_package.get(package, ()))
    return libraries


def requirement_files(sources: Iterable[str]) -> dict[str, str]:
    """Returns the text of `requirements.txt` and of `versions.txt`, by file name.

    The first names what `course` needs and what the code in `sources` imports. The second pins
    every library that is installed here.
    """
    versions = installed_versions()
    declared = metadata.requires(OUR_DISTRIBUTION) or []
    needed_by_course = [line for line in declared if "extra ==" not in line]
    needed_by_sources = sorted(libraries_imported_by(sources) & versions.keys())
    pins = [f"{name}=={version}" for name, version in sorted(versions.items())]
    return {
        "requirements.txt": "\n".join([*needed_by_course, *needed_by_sources, ""]),
        "versions.txt": "\n".join([*pins, ""]),
    }
