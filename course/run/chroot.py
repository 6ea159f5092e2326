"""Keeps student code from other files where there is no Landlock. This way takes root.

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
    copies_of_this_package,
    import_folders,
)

STUDENT_IDS = range(40_000, 60_000)  # a rootless container has no id above 65,535
PASS_THROUGH = 0o711  # a folder that can be passed through, but not listed
DEVICES = {"null": 3, "urandom": 9}  # by minor number


def link_or_copy(source: str, target: str) -> None:
    """Hard-links a regular file, or copies it.

    A link shares its file's mode, so it only does where students may read and not write.
    """
    status = os.stat(source)  # noqa: PTH116 - a Path for each of 30,000 files is slow
    if not stat.S_ISREG(status.st_mode):
        return
    is_read_only = status.st_mode & stat.S_IROTH and not status.st_mode & stat.S_IWOTH
    is_students = status.st_uid in STUDENT_IDS or status.st_gid in STUDENT_IDS
    if is_read_only and not is_students:
        with suppress(OSError):  # another file system
            os.link(source, target)
            return
    shutil.copyfile(source, target)
    os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns))  # or its bytecode looks stale


class Mirror:
    """Fills the folder `root` with chosen files, at the paths that they have outside it.

    `secrets` are the folders to leave out, because they hold answers.
    """

    def __init__(self, root: Path, secrets: Sequence[Path] = ()) -> None:
        self.root = root
        self.secrets = {str(secret) for secret in secrets}

    def inside(self, path: Path | str) -> Path:
        """Returns where the mirror keeps this absolute path."""
        return Path(f"{self.root}{path}")

    def make_folder(self, folder: Path) -> None:
        """Makes a folder, and those above it, that students cannot list."""
        for step in (*reversed(folder.parents), folder):
            self.inside(step).mkdir(PASS_THROUGH, exist_ok=True)

    def add(self, path: Path) -> None:
        """Adds a file or a whole folder, if it exists, under this name and under its real one."""
        real = path.resolve()
        if not real.exists():
            return
        if not self.inside(real).exists():
            self.make_folder(real.parent)
            if real.is_dir():
                self.add_folder(str(real), str(self.inside(real)))
            else:
                link_or_copy(str(real), str(self.inside(real)))
        if not os.path.lexists(self.inside(path)):
            self.make_folder(path.parent)
            self.add_symlink(str(path))

    def add_symlink(self, path: str) -> None:
        """Adds a link as a relative one, so that from outside too it leads into the mirror."""
        link = self.inside(path)
        target = self.inside(os.path.realpath(path))
        link.symlink_to(os.path.relpath(target, link.parent.resolve()))

    def add_folder(self, source: str, target: str) -> None:
        """Mirrors a folder without the secrets, and without any folder of installed packages.

        Such a folder may belong to another Python. Ours is added by a call of its own.
        """
        Path(target).mkdir()
        for entry in os.scandir(source):
            if entry.is_symlink():
                self.add_symlink(entry.path)
            elif not entry.is_dir():
                link_or_copy(entry.path, f"{target}/{entry.name}")
            elif entry.path not in self.secrets and not entry.name.endswith("-packages"):
                self.add_folder(entry.path, f"{target}/{entry.name}")


def shared_libraries() -> list[Path]:
    """Returns the files that a compiled module may load when student code imports it."""
    folders = set(compiled_library_folders())
    for word in Path("/proc/self/maps").read_text().split():
        if "/libc.so" in word or "/libc-" in word:
            folders.add(Path(word).parent)
    for name in os.environ.get("LD_LIBRARY_PATH", "").split(":"):
        if name:
            folders.add(Path(name))
    files: list[Path] = []
    for folder in folders:
        files.extend(folder.absolute().glob("*.so*"))
    return files


def build_mirror(root: Path, secrets: Sequence[Path]) -> None:
    """Mirrors the libraries, less the folders in `secrets` and every copy of this package."""
    os.umask(0o022)
    folders = sorted(map(Path, import_folders()))
    mirror = Mirror(root.resolve(), [*secrets, *copies_of_this_package(folders)])
    for path in (*folders, *map(Path, SYSTEM_DATA), *shared_libraries()):
        mirror.add(path)
    for folder in ("/dev", "/proc/self", "/tmp"):
        mirror.make_folder(Path(folder))
    mirror.inside("/proc/self/maps").touch()  # threadpoolctl reads it, and has nothing to limit
    with suppress(OSError):  # Podman does not allow it
        for name, minor in DEVICES.items():
            os.mknod(mirror.inside(f"/dev/{name}"), stat.S_IFCHR, os.makedev(1, minor))
            mirror.inside(f"/dev/{name}").chmod(0o666)


def prepared_mirror() -> Path:
    """Returns where a mirror built ahead of time lies. Installing a library changes the place."""
    installed: list[str] = []
    for folder in import_folders():
        installed.extend(str(path) for path in Path(folder).glob("[!_]*"))
    digest = hashlib.sha256(ascii(sorted(installed)).encode()).hexdigest()
    return Path(sys.prefix, f"confined-{digest[:16]}")


class Chroot:
    """Confines files to the mirror, in which scratch folders have the same path as outside."""

    def __init__(self, course_root: Path, workspace: Path) -> None:
        os.umask(0o022)
        root = prepared_mirror()
        if not root.is_dir():
            root = workspace / "mirror"
            build_mirror(root, [course_root])
        self.mirror = Mirror(root.resolve())
        self.workspace = workspace
        self.mirror.make_folder(workspace / "scratch")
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
