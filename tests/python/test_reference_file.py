"""A case's "reference": "golden.py"."""

import numpy as np
import pytest
from support import GOLDEN, Mode, command, write_case


def test_it_passes_a_right_kernel_and_fails_a_wrong_one(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/helper.py").write_text("def add(a, b):\n    print('adding', len(a))\n    return a + b\n")
    golden = "\ufefffrom helper import add\r\ndef reference(x, addend):\r\n    return add(x, addend)\r\n"
    write_case(tmp_path / "mine/case.json", golden)
    printed = command("run", "mine", "--set", "addend=3")
    assert "PASSED" in printed
    assert "adding 256" in printed
    assert "MISMATCH" in command("run", "mine", "--set", f"mode={Mode.WRONG:d}", status=1)
    assert sorted(path.name for path in (tmp_path / "mine").iterdir()) == ["case.json", "golden.py", "helper.py"]


def test_a_sweep_over_shapes_calls_it_for_each(tmp_path):
    case = write_case(tmp_path / "case.json", "def reference(x, n):\n    return x + (0.5 if n != 64 else 7)\n")
    rows = command("sweep", case, "--vary", "n=32,64", "--values", "--json")["rows"]
    assert {row["params"]["n"]: row["status"] for row in rows} == {32: "ok", 64: "mismatch"}


def test_an_expected_file_takes_its_place(tmp_path):
    case = write_case(tmp_path / "case.json", "raise RuntimeError")
    np.save("x.npy", np.zeros(256, np.float32))
    np.save("y.npy", np.full(256, 0.5))
    assert "PASSED" in command("run", case, "--input", "x=x.npy", "--expect", "y=y.npy")
    for option in ("--timing-only", "--no-verify"):
        assert "cannot go with --expect" in command("run", case, option, "--expect", "y=y.npy", status=2)


@pytest.mark.parametrize(
    ("golden", "reason"),
    [
        ("def reference(x):\n    return 1 / 0\n", "line 2, in reference return 1 / 0"),
        ("def golden(x): ...", 'no function named "reference"'),
        ("def reference(z): ...", '"z" is neither an input (x) nor a parameter (n, addend, mode)'),
        ("def reference(x): ...", "must return the outputs"),
        ("def reference(x): return {'z': x}", 'returns "z", but the outputs are: y'),
        ("def reference(x): return x[:7]", 'output "y": expected 256 elements, got 7'),
        ("import os; os._exit(0)", "gave no output"),
        ("import no_such_module", "AICSIM_PYTHON"),
    ],
)
def test_a_bad_one_is_bad_input(tmp_path, golden, reason):
    printed = command("run", write_case(tmp_path / "case.json", golden), status=2)
    assert reason in printed
    assert "golden.py" in printed
    assert "runpy" not in printed


def test_a_missing_file_or_python_is_named(tmp_path):
    case = write_case(tmp_path / "case.json", GOLDEN)
    assert "no-such-python" in command("run", case, python="no-such-python", status=2)
    (tmp_path / "golden.py").unlink()
    assert '"reference": there is no file' in command("run", case, "--timing-only", status=2)


def test_the_timeout_ends_an_endless_one(tmp_path):
    case = write_case(tmp_path / "case.json", "import time; time.sleep(100)")
    command("run", case, "--timing-only")
    assert "time limit" in command("run", case, "--timeout", "0.5", status=2)
