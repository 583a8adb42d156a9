"""The pytest of docs/python.md, as a reader would try it."""

import os
import re
import subprocess
import sys
from pathlib import Path

from support import SOURCE_ROOT, command


def run_pytest(**environment):
    words = [sys.executable, "-m", "pytest", "-q", "--rootdir", ".", "-c", os.devnull, "test_scale.py"]
    return subprocess.run(words, env={**os.environ, **environment}, capture_output=True, text=True).stdout


def test_it_passes_and_then_fails_on_a_planted_slowdown():
    page = (SOURCE_ROOT / "docs/python.md").read_text()
    for name, text in re.findall(r'```python title="(.*?)"\n(.*?)```', page, re.DOTALL):
        Path(name).write_text(text)
    command("new", "scale", "--template", "cpp")
    assert "2 passed" in run_pytest(AICSIM_UPDATE_BASELINE="1")

    kernel = Path("scale/kernel.cpp")
    kernel.write_text(kernel.read_text().replace("BUFFERS = 2", "BUFFERS = 1"))
    printed = run_pytest()
    assert "1 failed, 1 passed" in printed
    assert "AssertionError: scale is slower" in printed
