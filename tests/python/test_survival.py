"""Nothing that a kernel does harms the interpreter."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from support import Mode, write_case

import aicsim


@pytest.fixture
def case():
    return write_case(Path("case.json"))


def test_a_crash_and_an_endless_loop_are_results(case):
    assert aicsim.run(case, params={"mode": Mode.CRASH}).status == "fault"
    assert aicsim.run(case, params={"mode": Mode.SPIN}, timeout=0.5).findings[0].kind == "timeout"
    aicsim.run(case).check()


def test_threads_run_at_once(case):
    def run(addend):
        return aicsim.run(case, params={"addend": addend}, inputs={"x": np.zeros(256)}).outputs["y"][0]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(run, range(12))) == list(range(12))


def test_a_reference_may_run_a_kernel(case):
    result = aicsim.run(case, reference=lambda x: aicsim.run(case, inputs={"x": x}).outputs)
    assert "PASSED" in str(result)


def test_an_exception_in_a_reference_is_the_callers(case):
    with pytest.raises(ZeroDivisionError):
        aicsim.run(case, reference=lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        aicsim.sweep(case, {"n": [8, 16]}, reference=lambda: 1 / 0)
    aicsim.run(case).check()


def test_runs_leave_no_files_open(case):
    def run():
        aicsim.run(case, inputs={"x": np.zeros(256)}, reference=lambda x: x + 0.5).check()
        return len(os.listdir("/proc/self/fd"))

    first_count = run()
    assert max(run() for _ in range(5)) <= first_count


def test_ctrl_c_ends_a_run_and_the_next_one_works(case):
    program = f"""
import aicsim, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    aicsim.run("case.json", params={{"mode": {Mode.SPIN:d}}}, timeout=100)
except KeyboardInterrupt:
    print(aicsim.run("case.json").status)
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, text=True) as child:
        assert "n is 256" in child.stdout.readline()
        child.send_signal(signal.SIGINT)
        assert child.communicate(timeout=50)[0].split() == ["ok"]


def test_ctrl_c_is_seen_when_its_signal_does_not_wake_the_caller(case):
    program = f"""
import aicsim, signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.5, lambda: signal.pthread_kill(threading.get_ident(), signal.SIGINT)).start()
try:
    aicsim.run("case.json", params={{"mode": {Mode.SPIN:d}}}, timeout=100)
except KeyboardInterrupt:
    print("interrupted")
"""
    child = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=50, check=True)
    assert "interrupted" in child.stdout
