"""Linux confinement: Landlock or a chroot for files, rlimits for size, seccomp for all else."""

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
    around,
    compiled_library_folders,
    import_folders,
    installed_answers,
)
from course.run.system_calls import SystemCallFilter, prctl

SYSTEM_READABLE = """
    /lib /lib64 /usr/lib /usr/lib64 /dev/urandom /sys/devices/system/cpu /proc/cpuinfo
"""
READ = FSAccess.READ_FILE | FSAccess.READ_DIR
PR_SET_PDEATHSIG = 1
MOST_OPEN_FILES = 128
THREAD_STACK = 2 * 2**20  # the usual 8 MB would let idle threads use up the memory limit


def has_landlock() -> bool:
    """Whether this kernel has Landlock, and has it turned on."""
    ctypes.set_errno(0)  # the binding judges a call by errno alone
    try:
        return landlock.landlock_abi_version() > 0
    except (OSError, ValueError):  # wording its error, the binding trips on a kernel `6.1.123+`
        return False
    finally:
        ctypes.set_errno(0)


def with_access(paths: Iterable[Path]) -> dict[Path, FSAccess]:
    """Those of `paths` that exist, each with the right to read it."""
    return {path: READ if path.is_dir() else FSAccess.READ_FILE for path in paths if path.exists()}


def ruleset(readable: dict[Path, FSAccess], writable: Path) -> landlock.Ruleset:
    """Rules, not yet in force, that allow these paths and the null device."""
    ctypes.set_errno(0)
    rules = landlock.Ruleset()
    for path, access in readable.items():
        rules.allow(path, rules=access)
    rules.allow(os.devnull, rules=FSAccess.all_file())
    rules.allow(writable)
    return rules


class LandlockRules:
    """Two sets of rules, both of which must allow a file.

    The long one hides the answers among the libraries, and is built once. The short one, built in
    each student's process, narrows the workspace to that student's scratch folder.
    """

    def __init__(self, course_root: Path, workspace: Path) -> None:
        imported = [Path(folder) for folder in import_folders() if Path(folder).is_dir()]
        system = map(Path, (*SYSTEM_READABLE.split(), *SYSTEM_DATA))
        roots = {path.resolve() for path in (*system, *imported, *compiled_library_folders())}
        secret = [course_root, *installed_answers(roots)]
        pieces = with_access(piece for root in roots for piece in around(root, secret))
        for folder in map(Path.resolve, imported):  # an import lists a folder before it looks in it
            if not course_root.is_relative_to(folder):
                pieces.setdefault(folder, FSAccess.READ_DIR)
        self.shared = ruleset(pieces | {Path("/proc"): FSAccess.READ_FILE}, workspace)
        self.readable = with_access(roots)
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
        """Nothing lies outside the workspace, so there is nothing to remove."""


def set_limit(kind: int, wanted: int) -> None:
    """A shared machine may already have a lower limit, which nobody can raise."""
    ceiling = resource.getrlimit(kind)[1]
    limit = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
    resource.setrlimit(kind, (limit, limit))


class Confinement:
    """Prepared once, and entered by each forked process.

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
        loaded = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        with suppress(OSError):  # a machine out of memory should end this process, not the grader
            Path("/proc/self/oom_score_adj").write_text("1000")
        self.files.enter(scratch)
        prctl(PR_SET_PDEATHSIG, signal.SIGKILL)  # only now, as a change of user clears it
        set_limit(resource.RLIMIT_AS, loaded + memory_mb * 2**20)
        set_limit(resource.RLIMIT_FSIZE, scratch_mb * 2**20)
        set_limit(resource.RLIMIT_NOFILE, MOST_OPEN_FILES)
        set_limit(resource.RLIMIT_CORE, 0)
        self.filter.load()
