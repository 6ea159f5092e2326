"""Confines a process on Linux: its files by Landlock or a chroot, and all else by seccomp."""

import ctypes
import multiprocessing.synchronize
import os
import resource
import signal
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import landlock
from landlock import FSAccess

from course.run.chroot import Chroot
from course.run.libraries import (
    SYSTEM_DATA,
    compiled_library_folders,
    copies_of_this_package,
    import_folders,
    parts_without_secrets,
)
from course.run.system_calls import SystemCallFilter, prctl

SYSTEM_READABLE = (
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/dev/urandom",
    "/sys/devices/system/cpu",
    "/proc/cpuinfo",
)
READ = FSAccess.READ_FILE | FSAccess.READ_DIR
PR_SET_PDEATHSIG = 1
MOST_OPEN_FILES = 128
THREAD_STACK = 2 * 2**20  # the usual 8 MB would let idle threads use up the memory limit


def has_landlock() -> bool:
    """Says whether this kernel has Landlock, and has it turned on."""
    ctypes.set_errno(0)  # the binding judges a call by errno alone
    try:
        return landlock.landlock_abi_version() > 0
    except (OSError, ValueError):  # wording its error, the binding trips on a kernel `6.1.123+`
        return False
    finally:
        ctypes.set_errno(0)


def read_rights(paths: Iterable[Path]) -> dict[Path, FSAccess]:
    """Returns those of the `paths` that exist, each with the right to read it."""
    rights = {}
    for path in paths:
        if path.is_dir():
            rights[path] = READ
        elif path.exists():
            rights[path] = FSAccess.READ_FILE
    return rights


def ruleset(readable: dict[Path, FSAccess], writable: Path) -> landlock.Ruleset:
    """Returns rules, not yet in force, that allow these paths and the null device."""
    ctypes.set_errno(0)
    rules = landlock.Ruleset()
    for path, access in readable.items():
        rules.allow(path, rules=access)
    rules.allow(os.devnull, rules=FSAccess.all_file())
    rules.allow(writable)
    return rules


class LandlockRules:
    """Confines files by two sets of rules, both of which must allow a file.

    The long one hides the answers among the libraries, and is built once. The short one, built in
    each student's process, narrows the workspace to that student's scratch folder.
    """

    def __init__(self, course_root: Path, workspace: Path) -> None:
        imported = [Path(folder) for folder in import_folders() if Path(folder).is_dir()]
        system = [Path(path) for path in (*SYSTEM_READABLE, *SYSTEM_DATA)]
        roots = {path.resolve() for path in (*system, *imported, *compiled_library_folders())}
        secrets = [course_root, *copies_of_this_package(roots)]
        rights = {}
        for root in roots:
            rights.update(read_rights(parts_without_secrets(root, secrets)))
        for folder in map(Path.resolve, imported):  # an import lists a folder before it looks in it
            if not course_root.is_relative_to(folder):
                rights.setdefault(folder, FSAccess.READ_DIR)
        rights[Path("/proc")] = FSAccess.READ_FILE  # the short set narrows this too
        self.shared = ruleset(rights, workspace)
        self.readable = read_rights(roots)
        self.readable[Path("/proc/self/maps")] = FSAccess.READ_FILE  # for threadpoolctl
        (workspace / "scratch").mkdir()

    def allow_reading(self, folder: Path) -> None:
        """Lets every student read a folder of the workspace."""
        self.readable[folder] = READ

    def enter(self, scratch: Path) -> None:
        """Confines this process's files for good."""
        own = ruleset(self.readable, scratch)
        self.shared.apply()
        own.apply()

    def close(self) -> None:
        """Does nothing, since these rules leave no file outside the workspace."""


def set_limit(kind: int, wanted: int) -> None:
    """Sets a resource limit for good. A lower one that the machine has set stays in force."""
    _, ceiling = resource.getrlimit(kind)
    limit = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
    resource.setrlimit(kind, (limit, limit))


def bytes_mapped() -> int:
    """Returns the size of this process's address space."""
    pages = Path("/proc/self/statm").read_text().split()[0]
    return int(pages) * resource.getpagesize()


class Confinement:
    """Prepares all the rules for student code once, so that each forked process can enter them.

    It makes `workspace/scratch`, for the scratch folders. Raises OSError if this system has no way
    to confine code.
    """

    def __init__(self, course_root: Path, workspace: Path) -> None:
        file_rules = LandlockRules if has_landlock() else Chroot
        if file_rules is Chroot and os.geteuid() != 0:
            raise OSError("this Linux has no Landlock, and the other way takes root")
        self.filter = SystemCallFilter()
        self.files = file_rules(course_root, workspace)
        threading.stack_size(THREAD_STACK)
        # `ThreadPool` takes a lock made in /dev/shm, which all students would share.
        vars(multiprocessing.synchronize)["Lock"] = lambda ctx: threading.Lock()

    def enter(self, scratch: Path, memory_mb: int, scratch_mb: int) -> None:
        """Confines this process for good. It must have no other thread."""
        memory_limit = bytes_mapped() + memory_mb * 2**20
        with suppress(OSError):  # a machine out of memory should end this process, not the grader
            Path("/proc/self/oom_score_adj").write_text("1000")
        self.files.enter(scratch)
        prctl(PR_SET_PDEATHSIG, signal.SIGKILL)  # only now, as a change of user clears it
        set_limit(resource.RLIMIT_AS, memory_limit)
        set_limit(resource.RLIMIT_FSIZE, scratch_mb * 2**20)
        set_limit(resource.RLIMIT_NOFILE, MOST_OPEN_FILES)
        set_limit(resource.RLIMIT_CORE, 0)
        self.filter.load()
