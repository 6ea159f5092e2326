"""Keeping student code from other files without Landlock, which takes root.

The process's root folder becomes a mirror that holds only the libraries, and the process
becomes a user of its own. The answers are simply not there, so their file modes do not matter.

`python -m course.run.chroot` builds the mirror ahead of time. Do that in the step of a container
image that installs the libraries: at any later time, each link would make a copy of its file.
"""

import hashlib
import os
import shutil
import stat
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from course.run.libraries import (
    SYSTEM_DATA,
    compiled_library_folders,
    import_folders,
    installed_answers,
)

STUDENT_IDS = range(40_000, 60_000)  # a rootless container has no id above 65,535
PASS_THROUGH = 0o711  # a folder that can be passed through, but not listed
DEVICES = {"null": 3, "urandom": 9}  # by minor number


def link_or_copy(source: str, target: str) -> None:
    """A link shares its file's mode, so it will only do where students may read and not write."""
    found = os.stat(source)  # noqa: PTH116 - a Path for each of 30,000 files is slow
    if not stat.S_ISREG(found.st_mode):
        return
    read_only = found.st_mode & (stat.S_IROTH | stat.S_IWOTH) == stat.S_IROTH
    if read_only and found.st_uid not in STUDENT_IDS and found.st_gid not in STUDENT_IDS:
        with suppress(OSError):  # another file system
            os.link(source, target)
            return
    shutil.copyfile(source, target)
    os.utime(target, ns=(found.st_atime_ns, found.st_mtime_ns))  # or its bytecode looks stale


class Mirror:
    """A folder, `root`, that holds chosen files at the paths that they have outside it."""

    def __init__(self, root: Path, secret: Sequence[Path] = ()) -> None:
        self.root, self.secret = root, set(map(str, secret))

    def inside(self, path: Path | str) -> Path:
        """Where the mirror keeps this absolute path."""
        return Path(f"{self.root}{path}")

    def make_way(self, folder: Path) -> None:
        """Makes a folder, and those above it, that students cannot list."""
        for step in (*reversed(folder.parents), folder):
            self.inside(step).mkdir(PASS_THROUGH, exist_ok=True)

    def add(self, path: Path) -> None:
        """Adds a file or a whole folder, if it exists, under this name and under its real one."""
        real = path.resolve()
        if real.exists() and not self.inside(real).exists():
            self.make_way(real.parent)
            add = self.add_folder if real.is_dir() else link_or_copy
            add(str(real), str(self.inside(real)))
        if real.exists() and not os.path.lexists(self.inside(path)):
            self.make_way(path.parent)
            self.add_symlink(str(path))

    def add_symlink(self, path: str) -> None:
        """The link is made relative, so that from outside too it leads into the mirror."""
        link, target = self.inside(path), self.inside(os.path.realpath(path))
        link.symlink_to(os.path.relpath(target, link.parent.resolve()))

    def add_folder(self, source: str, target: str) -> None:
        """Leaves out secrets, and folders of packages: one that is in use is added by itself."""
        Path(target).mkdir()
        for entry in os.scandir(source):
            if entry.is_symlink():
                self.add_symlink(entry.path)
            elif not entry.is_dir():
                link_or_copy(entry.path, f"{target}/{entry.name}")
            elif entry.path not in self.secret and not entry.name.endswith("-packages"):
                self.add_folder(entry.path, f"{target}/{entry.name}")


def shared_libraries() -> list[Path]:
    """What a compiled module may load when student code imports it."""
    maps = Path("/proc/self/maps").read_text().split()
    folders = {Path(word).parent for word in maps if "/libc.so" in word or "/libc-" in word}
    folders |= {Path(name) for name in os.environ.get("LD_LIBRARY_PATH", "").split(":") if name}
    folders |= set(compiled_library_folders())
    return [file for folder in folders for file in folder.absolute().glob("*.so*")]


def build_mirror(root: Path, secret: Sequence[Path]) -> None:
    """Mirrors the libraries, less the `secret` folders and every copy of this package."""
    os.umask(0o022)
    folders = sorted(map(Path, import_folders()))
    mirror = Mirror(root.resolve(), [*secret, *installed_answers(folders)])
    for path in (*folders, *map(Path, SYSTEM_DATA), *shared_libraries()):
        mirror.add(path)
    for folder in ("/dev", "/proc/self", "/tmp"):
        mirror.make_way(Path(folder))
    mirror.inside("/proc/self/maps").touch()  # threadpoolctl reads it, and has nothing to limit
    with suppress(OSError):  # Podman does not allow it
        for name, minor in DEVICES.items():
            os.mknod(mirror.inside(f"/dev/{name}"), stat.S_IFCHR, os.makedev(1, minor))
            mirror.inside(f"/dev/{name}").chmod(0o666)


def prepared_mirror() -> Path:
    """Where a mirror built ahead of time lies. Installing or upgrading a library changes it."""
    names = sorted(str(path) for folder in import_folders() for path in Path(folder).glob("[!_]*"))
    return Path(sys.prefix, f"confined-{hashlib.sha256(ascii(names).encode()).hexdigest()[:16]}")


class Chroot:
    """The mirror with one workspace in it. Scratch folders have the same path inside and out."""

    def __init__(self, course_root: Path, workspace: Path) -> None:
        os.umask(0o022)
        root = prepared_mirror()
        if not root.is_dir():
            root = workspace / "mirror"
            build_mirror(root, [course_root])
        self.mirror, self.workspace = Mirror(root.resolve()), workspace
        self.mirror.make_way(workspace / "scratch")
        (workspace / "scratch").symlink_to(self.mirror.inside(workspace / "scratch"))

    def allow_reading(self, folder: Path) -> None:
        """Lets every student read a folder of the workspace."""
        self.mirror.add(folder)

    def enter(self, scratch: Path) -> None:
        """Confines this process's files for good. Raises OSError if the container forbids it."""
        user = STUDENT_IDS[os.getpid() % len(STUDENT_IDS)]
        os.chroot(self.mirror.root)
        os.chdir(scratch)
        for path in (scratch, *scratch.rglob("*")):
            os.chown(path, user, user)
        os.setgroups([])
        os.setresgid(user, user, user)
        os.setresuid(user, user, user)
        if not os.access(os.devnull, os.W_OK):
            vars(os)["devnull"] = str(scratch / ".null")
            Path(os.devnull).touch()

    def close(self) -> None:
        """Takes the workspace out of the mirror, which may have been built to last."""
        shutil.rmtree(self.mirror.inside(self.workspace), ignore_errors=True)


if __name__ == "__main__":
    draft = Path(sys.prefix, f"confined-draft-{os.getpid()}")
    if not prepared_mirror().exists():
        build_mirror(draft, [])
        draft.rename(prepared_mirror())
