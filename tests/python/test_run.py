import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from support import BUILD_ROOT, GOLDEN, KERNEL, Mode, command, write_case

import aicsim


@pytest.fixture
def case():
    return write_case(Path("case.json"))


def test_a_run_takes_and_gives_arrays_and_agrees_with_the_command(case):
    x = np.arange(64, dtype=np.float32)
    result = aicsim.run(case, params={"n": np.int64(64)}, inputs={"x": x}, chip="Ascend910B3", l2="warm")
    assert result.status == "ok"
    assert result.outputs["y"].tolist() == (x + 0.5).tolist()
    report = command("run", case, "--set", "n=64", "--chip", "Ascend910B3", "--l2", "warm", "--json")
    assert result.task_us == report["task_us"]


def test_a_reference_gets_what_it_names(case):
    seen = {}

    def reference(x, addend, unrelated=1, **others):
        seen.update(others)
        return x + addend * unrelated

    assert "PASSED" in str(aicsim.run(case, params={"addend": 3}, reference=reference).check())
    assert seen == {"n": 256, "mode": 0}


def test_a_wrong_output_is_a_result_whose_check_tells_why(case):
    result = aicsim.run(case, inputs={"x": np.zeros(256)}, expected={"y": np.ones(256)})
    assert result.status == "mismatch"
    with pytest.raises(AssertionError, match=r"(?s)MISMATCH.*256 of 256"):
        result.check()


def test_a_finding_has_its_line(case):
    finding = aicsim.run(case, params={"mode": Mode.RACE}, inputs=None, timeout=None).findings[0]
    assert (finding.kind, finding.severity, Path(finding.file).name) == ("race", "error", "kernel.c")
    assert "asc_add_scalar_sync" in KERNEL.read_text().splitlines()[finding.line - 1]


def test_a_reference_file_runs_in_this_python(monkeypatch):
    monkeypatch.delenv("AICSIM_PYTHON", raising=False)
    golden = f"import sys\nassert sys.executable == {sys.executable!r}\n{GOLDEN}"
    assert "PASSED" in str(aicsim.run(write_case(Path("case.json"), golden)))


def test_what_a_kernel_prints_reaches_sys_stdout(case, capsys):
    aicsim.run(case, params={"mode": Mode.PRINT})
    assert "n is 256" in capsys.readouterr().out


def test_a_project_takes_types_and_shapes_from_arrays():
    command("new", "axpy", "--template", "project")
    Path("axpy/case.json").unlink()
    x = np.arange(600, dtype=np.float32).reshape(20, 30)
    options = {"inputs": {"x": x, "y": "fp32[20,30]"}, "params": {"alpha": 0.5}}
    result = aicsim.run("axpy", reference=lambda x, y, alpha: alpha * x + y, **options)
    assert "PASSED" in str(result)
    assert (result.outputs["z"].dtype, result.outputs["z"].shape) == (np.float32, (20, 30))

    Path("axpy/case.json").write_text('{"project": ".", "reference": "golden.py"}')
    Path("axpy/golden.py").write_text("def reference(x, y, alpha):\n    return alpha * x - y\n")
    assert aicsim.run("axpy", **options).status == "mismatch"


def test_check_time_holds_a_run_to_a_baseline(case, monkeypatch):
    fast, slow = aicsim.run(case), aicsim.run(case, params={"mode": Mode.SLOW})
    with pytest.raises(aicsim.InputError, match="AICSIM_UPDATE_BASELINE=1"):
        fast.check_time("times.json", "add")
    with monkeypatch.context() as patch:
        patch.setenv("AICSIM_UPDATE_BASELINE", "1")
        fast.check_time("times.json", "add")
    fast.check_time("times.json", "add", max_slowdown=0)
    slow.check_time("times.json", "add", max_slowdown=slow.task_us / fast.task_us)
    with pytest.raises(AssertionError, match="add is slower"):
        slow.check_time("times.json", "add")


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"params": {"m": 1}}, 'unknown parameter "m"'),
        ({"params": {"n": object()}}, "not object"),
        ({"inputs": {"w": np.zeros(256)}}, 'unknown tensor "w"'),
        ({"inputs": {"x": np.zeros(7)}}, "expected 256 elements, got 7"),
        ({"chip": "Ascend1"}, "Ascend1"),
        ({"input": {}}, 'unknown option "input"'),
        ({"seed": -1}, "seed takes a whole number"),
        ({"l2": "hot"}, "l2 takes"),
        ({"out": ""}, "out needs a folder"),
        ({"timing_only": True, "reference": abs}, "compare nothing"),
        ({"reference": lambda w: w}, '"w" is neither an input'),
        ({"reference": lambda x: {"x": x}}, '"x"'),
    ],
)
def test_bad_input_raises(case, options, reason):
    with pytest.raises(aicsim.InputError, match=reason):
        aicsim.run(case, **options)


def test_a_chip_answers_queries():
    chip = aicsim.chip("Ascend910B4")
    assert (chip.core_num_aic, chip.core_num_aiv, chip.npu_arch, chip.soc_version) == (20, 40, 2201, "ASCEND910B")
    assert (chip.core_mem_size("UB"), chip.core_mem_size("l0_c")) == (192 * 1024 - 256, 128 * 1024)
    assert chip.name in aicsim.chip_names()
    assert aicsim.chip(clock_mhz=900).clock_mhz == 900
    with pytest.raises(aicsim.InputError, match="L3"):
        chip.core_mem_size("L3")


def test_the_installed_package_finds_its_library_and_command(tmp_path):
    subprocess.run(["meson", "install", "-C", BUILD_ROOT, "--no-rebuild", "--quiet", "--destdir", tmp_path], check=True)
    site = next(tmp_path.rglob("aicsim/__init__.py")).parents[1]
    printed = subprocess.check_output(
        [sys.executable, "-m", "aicsim", "--version"], env={"PYTHONPATH": site}, text=True
    )
    assert printed == f"aicsim {aicsim.__version__}\n"
