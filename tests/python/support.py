import json
import os
import subprocess
import sys
from enum import IntEnum
from pathlib import Path

KERNEL = Path(__file__).with_name("kernel.c")
SOURCE_ROOT = Path(__file__).parents[2]
BUILD_ROOT = Path(os.environ["PYTHONPATH"]).resolve().parent

Mode = IntEnum("Mode", "RIGHT WRONG CRASH SPIN RACE SLOW PRINT COPY", start=0)

GOLDEN = "def reference(x, addend):\n    return {'y': x + addend}\n"


def write_case(path, golden=None, *, mode=Mode.RIGHT, n=256, **keys):
    """A case of kernel.c. `golden` is the text of a reference, which goes beside it."""
    case = {
        "kernel": str(KERNEL),
        "params": {"n": n, "addend": 0.5, "mode": mode},
        "args": [
            {"name": "x", "dtype": "fp32", "shape": ["$n"], "random": [-1, 1]},
            {"name": "y", "dtype": "fp32", "shape": ["$n"], "output": True},
            {"name": "n", "value": "$n"},
            {"name": "addend", "value": "$addend"},
            {"name": "mode", "value": "$mode"},
        ],
        **keys,
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    if golden is not None:
        path.with_name("golden.py").write_text(golden)
        case["reference"] = "golden.py"
    path.write_text(json.dumps(case))
    return path


def command(*words, status=0, cwd=None, python=sys.executable):
    """Runs aicsim, which must exit with that status. Gives all that it printed, with runs of spaces made one."""
    done = subprocess.run(
        [BUILD_ROOT / "aicsim", *words],
        cwd=cwd,
        env={**os.environ, "AICSIM_PYTHON": python},
        capture_output=True,
        text=True,
    )
    assert done.returncode == status, done.stdout + done.stderr
    return json.loads(done.stdout) if "--json" in words else " ".join((done.stdout + done.stderr).split())
