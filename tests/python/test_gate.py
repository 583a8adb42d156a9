"""`aicsim test`"""

import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from support import SOURCE_ROOT, Mode, command, write_case

BASELINE = Path("baseline.json")


def checked_case(path, **keys):
    """Compared with a file, which is quicker than a reference."""
    write_case(Path(path), tensors={"x": {"fill": 1}, "y": {"expect": "y.npy"}}, **keys)
    np.save(Path(path).with_name("y.npy"), np.full(keys.get("n", 256), 1.5))


def gate(*words, status=0, cwd=None):
    return {case["name"]: case for case in command("test", *words, "--json", status=status, cwd=cwd)["cases"]}


def edit_baseline(**changes):
    baseline = json.loads(BASELINE.read_text())
    baseline["times"][0].update(changes)
    BASELINE.write_text(json.dumps(baseline))


def test_each_kind_of_failure_is_told_apart_and_the_others_go_on():
    checked_case("cases/right/case.json")
    checked_case("cases/wrong.json", mode=Mode.WRONG)
    checked_case("cases/crash.json", mode=Mode.CRASH)
    write_case(Path("cases/unchecked.json"))
    Path("cases/typo.json").write_text('{"kernel": "kernel.c",,}')
    Path("cases/chip.json").write_text('{"name": "mine", "extends": "Ascend910B1"}')
    write_case(Path("cases/venv/case.json"))
    Path("cases/venv/pyvenv.cfg").touch()
    command("run", "cases/right", "--out", "cases/results")

    cases = gate("cases", "cases/wrong.json", "--junit", "reports/junit.xml", status=1)
    assert {name: case.get("kind") for name, case in cases.items()} == {
        "cases/crash.json": "fault",
        "cases/right/case.json": None,
        "cases/typo.json": "invalid",
        "cases/unchecked.json": "unchecked",
        "cases/wrong.json": "mismatch",
    }
    suite = ElementTree.parse("reports/junit.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures"), suite.get("errors")) == ("5", "3", "1")
    assert "MISMATCH" in suite.find("testcase[@name='cases/wrong.json']/failure").text
    assert "1 passed, 0 failed, 1 not judged" in command("test", "cases/right", "cases/typo.json", status=2)


def test_a_warning_fails_only_where_the_case_says_so():
    Path("host.c").write_text(
        '#include "aicsim/tiling.h"\n'
        'uint32_t aicsim_host_step(aicsim_context *context) { aicsim_warn(context, "odd"); return 0; }\n'
    )
    checked_case("lenient.json", host="host.c")
    checked_case("strict.json", host="host.c", warnings_fail=True)
    cases = gate(".", status=1)
    assert (cases["./lenient.json"]["status"], cases["./strict.json"]["status"]) == ("passed", "failed")


def test_a_slowdown_fails_beyond_the_limit_from_any_folder():
    checked_case("cases/add/case.json")
    before_us = gate("cases", "--baseline", BASELINE, "--update-baseline")["cases/add/case.json"]["task_us"]
    gate(".", "--baseline", "../../baseline.json", "--max-slowdown", "0", cwd="cases/add")

    checked_case("cases/add/case.json", mode=Mode.SLOW)
    slow = gate("cases", "--baseline", BASELINE, status=1)["cases/add/case.json"]
    percent = 100 * (slow["task_us"] / before_us - 1)
    assert slow["kind"] == "slowdown"
    assert f"+{percent:.1f}%" in slow["message"]
    gate("cases", "--baseline", BASELINE, "--max-slowdown", f"{percent - 0.1}%", status=1)
    gate("cases", "--baseline", BASELINE, "--max-slowdown", f"{percent + 0.1}%")


def test_an_update_keeps_other_entries_and_records_no_failure():
    checked_case("b.json")
    checked_case("a.json")
    gate("b.json", "a.json", "--baseline", BASELINE, "--update-baseline")
    before = json.loads(BASELINE.read_text())["times"]
    checked_case("b.json", mode=Mode.WRONG)
    gate("a.json", "b.json", "--chip", "Ascend910B4", "--baseline", BASELINE, "--update-baseline", status=1)
    first, added, last = json.loads(BASELINE.read_text())["times"]
    assert [first, last] == before
    assert (added["name"], added["chip"]) == ("a.json", "Ascend910B4")


def test_a_time_that_cannot_be_compared_does_not_blame_the_kernel():
    checked_case("a.json")
    time_us = gate("a.json", "--baseline", BASELINE, "--update-baseline")["a.json"]["task_us"]
    words = ("test", "a.json", "--baseline", BASELINE)
    assert "no time for a.json on Ascend910B4" in command(*words, "--chip", "Ascend910B4", status=2)
    assert "other conditions" in command(*words, "--l2", "warm", status=2)
    edit_baseline(model="0.0.1-0123")
    command(*words)
    for other_us in (time_us / 2, time_us * 2):
        edit_baseline(task_us=other_us)
        assert "another version of the timing model (0.0.1-0123" in command(*words, status=2)


def test_a_changed_profile_is_another_model():
    checked_case("a.json")
    profile = {"name": "mine", "extends": "Ascend910B1"}
    Path("chip.json").write_text(json.dumps(profile))
    words = ("test", "a.json", "--chip", "chip.json", "--baseline", BASELINE)
    command(*words, "--update-baseline")
    profile["timing"] = {"launch_us": {"value": 50, "origin": "assumed"}}
    Path("chip.json").write_text(json.dumps(profile))
    assert "another version of the timing model" in command(*words, status=2)


def test_the_stored_baseline_opens_also_as_an_editor_saves_it():
    shutil.copytree(SOURCE_ROOT / "tests/stored/format-1", "stored")
    path = Path("stored/baseline.json")
    stored = json.loads(path.read_text())["times"][0]
    path.write_text("\ufeff" + path.read_text(), newline="\r\n")
    case = gate("stored/case.json", "--baseline", path, "--update-baseline")["stored/case.json"]
    assert f"from {stored['task_us']:.2f} us in the baseline" in case["message"]


def test_names_stay_text():
    name = "a <b> & \"c\" 'd' \x1b[0m 核.json"
    checked_case(name)
    command("test", name, "--baseline", BASELINE, "--update-baseline")
    assert "\x1b" not in command("test", name, "--baseline", BASELINE, "--junit", "junit.xml")
    assert ElementTree.parse("junit.xml").find(".//testcase").get("name") == name.replace("\x1b", "\ufffd")


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("--baseline absent.json", "there is no baseline absent.json"),
        ("--baseline a.json --update-baseline", "a.json: not a baseline"),
        ("--baseline later.json --update-baseline", "99"),
        ("--baseline absent/times.json --update-baseline", "cannot write absent/times.json"),
        ("--baseline b --max-slowdown 0.05", "takes a percentage"),
        ("--update-baseline", "need --baseline"),
        ("--junit a.json", "would replace a.json"),
        ("--timing-only", "Unknown option"),
        ("nothing", "no such file"),
    ],
)
def test_bad_input_is_named_and_nothing_is_lost(words, reason):
    checked_case("a.json")
    Path("later.json").write_text('{"format": 99, "times": []}')
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert reason in command("test", "a.json", *words.split(), status=2)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
