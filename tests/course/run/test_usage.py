"""The limits on a system where psutil's `status` and `vms` mean little, as on macOS and Windows."""

import subprocess
import sys
import time
from types import SimpleNamespace

import psutil
import pytest

from course.model.limits import Limits
from course.run.process import SMALLEST_FILE, WATCH_INTERVAL, Usage, folder_bytes


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("time.sleep(99)", "ran for more than 0.3 seconds"),
        ("while True: time.sleep(0.005)", "ran for more than 0.3 seconds"),
        ("while True: pass", "ran for more than 0.3 seconds"),
        ("kept = b'x' * 2**25; time.sleep(99)", "needed more than 20 MB of memory"),
    ],
)
def test_limits_hold_with_the_portable_measures_alone(tmp_path, monkeypatch, code, reason):
    monkeypatch.setattr("course.run.process.sys", SimpleNamespace(platform="darwin"))
    command = [sys.executable, "-uSc", f"import time; print(); input()\n{code}"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        real = psutil.Process(child.pid)
        portable = SimpleNamespace(
            cpu_times=real.cpu_times,
            num_threads=real.num_threads,
            memory_info=lambda: SimpleNamespace(rss=real.memory_info().rss),
        )
        used = Usage(portable, str(tmp_path))
        limits = Limits(confine=False, seconds=0.3 if "seconds" in reason else 9, memory_mb=20)
        child.stdin.write(b"\n")
        child.stdin.flush()
        for _ in range(400):
            time.sleep(WATCH_INTERVAL)
            if stop := used.exceeded_limit(limits):
                break
        child.kill()
    assert str(stop) == reason


def test_empty_files_take_room_too(tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner/empty").touch()
    (tmp_path / "large").write_bytes(bytes(10_000))
    assert folder_bytes(str(tmp_path)) == 10_000 + 2 * SMALLEST_FILE
