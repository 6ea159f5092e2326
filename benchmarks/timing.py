"""What a command costs, in time and memory. It needs Linux."""

import os
import resource
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

import psutil

from course.run.system_calls import prctl

PR_SET_CHILD_SUBREAPER = 36


class Cost(NamedTuple):
    """Of a command and all the processes that it started."""

    seconds: float
    processor_seconds: float
    resident_gb: float  # the most that they held together, with shared pages counted in each
    memory_gb: float  # at that moment, with shared pages counted once


def processor_seconds() -> float:
    """Of all this process's descendants, once the last has ended."""
    with suppress(ChildProcessError):
        while True:
            os.wait()
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def timed(folder: Path, *command: str) -> Cost:
    """Runs a command of this environment in the course `folder`, and asserts that it succeeds."""
    prctl(PR_SET_CHILD_SUBREAPER, 1)  # or a process that outlives its parent would not be counted
    scripts = Path(sys.executable).parent
    environment = os.environ | {"PATH": f"{scripts}{os.pathsep}{os.environ['PATH']}"}
    if not (folder / "course.toml").exists():  # stock runs notebooks away from source/
        environment["PYTHONPATH"] = str(folder)
    with TemporaryFile() as log, ThreadPoolExecutor(1) as thread:
        before, start, peak, memory = processor_seconds(), time.perf_counter(), 0, 0
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        end = thread.submit(lambda: (process.wait(), time.perf_counter())[1])
        while wait([end], timeout=1).not_done:  # each look slows the command down
            with suppress(psutil.Error):
                family = psutil.Process().children(recursive=True)
                if (resident := sum(member.memory_info().rss for member in family)) > peak:
                    memory, peak = sum(member.memory_full_info().pss for member in family), resident
        log.seek(0)
        assert process.returncode == 0, log.read().decode()[-3000:]
    return Cost(end.result() - start, processor_seconds() - before, peak / 2**30, memory / 2**30)
