"""Ctrl-C, as a terminal sends it: to the command and to every worker at once."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.courses import RIGHT, hand_in, make_course

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows has no process groups to signal")


def start(root, command):
    hand_in(make_course(root), "ann", RIGHT)
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "course", command, "tiny"],
        cwd=root,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def first_worker(process):
    """It is returned as soon as it exists, long before it has imported anything."""
    while process.poll() is None:
        for child in psutil.Process(process.pid).children():
            if "spawn_main" in " ".join(child.cmdline()):
                return child
        time.sleep(0.002)
    raise AssertionError(process.communicate()[0])


def assert_stops_quietly(process):
    os.killpg(process.pid, signal.SIGINT)
    assert process.communicate(timeout=60)[0].strip() == ""
    assert process.returncode in (130, -signal.SIGINT)  # a shell shows both as 130


@pytest.mark.parametrize("command", ["grade", "release"])
def test_ctrl_c_as_a_worker_starts_is_quiet(tmp_path, command):
    process = start(tmp_path, command)
    first_worker(process)
    assert_stops_quietly(process)


def test_a_starting_worker_leaves_ctrl_c_to_the_main_process(tmp_path):
    process = start(tmp_path, "grade")
    worker = first_worker(process)
    for _ in range(20):
        worker.send_signal(signal.SIGINT)
        time.sleep(0.01)
    output, _ = process.communicate(timeout=60)
    assert process.returncode == 0 and "Traceback" not in output, output


@pytest.mark.slow
@pytest.mark.parametrize("command", ["grade", "release"])
@pytest.mark.parametrize("seconds", [0.1, 0.2, 0.3, 0.4, 0.5, 0.7])
def test_ctrl_c_in_the_first_half_second_is_quiet(tmp_path, command, seconds):
    process = start(tmp_path, command)
    watched = psutil.Process(process.pid)
    # In processor time, so that on a busy machine too Python itself has started by then.
    while sum(sum(p.cpu_times()[:2]) for p in (watched, *watched.children())) < seconds:
        time.sleep(0.002)
    assert_stops_quietly(process)
