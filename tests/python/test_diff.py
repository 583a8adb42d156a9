"""`aicsim diff` of two sweeps, and of a profile beside a run."""

from pathlib import Path
from statistics import geometric_mean

import pytest
from support import Mode, command, write_case


def sweep(folder, sizes, mode):
    words = ("--vary", f"n={sizes}", "--set", f"mode={mode:d}", "--leaders", "0", "--out", folder, "--json")
    return {row["params"]["n"]: row.get("task_us") for row in command("sweep", "case.json", *words)["rows"]}


def test_sweeps_are_compared_at_the_points_that_they_share():
    write_case(Path("case.json"))
    before = sweep("before", "32,64,1024", Mode.SLOW)
    after = sweep("after", "1024,64,128", Mode.RIGHT)
    diff = command("diff", "before", "after/sweep.json", "--json")
    assert {point["point"]: (point["a"], point["b"]) for point in diff["points"]} == {
        f"n={n}": (before[n], after[n]) for n in (64, 1024)
    }
    assert diff["params"] == {"mode": {"a": Mode.SLOW, "b": Mode.RIGHT}}
    speedup = geometric_mean(before[n] / after[n] for n in (64, 1024))
    assert diff["speedup"] == pytest.approx(speedup)
    summary = command("diff", "before", "after")
    assert f"on average, B is {speedup:.2f} times as fast as A" in summary
    assert "their shapes differ" in summary

    command("run", "case.json", "--out", "run")
    assert "only with a sweep" in command("diff", "run", "after", status=2)


def test_a_profile_stands_beside_a_run():
    report = command("run", write_case(Path("case.json")), "--out", "run", "--json")
    Path("card").mkdir()
    Path("card/op_summary_0.csv").write_text(
        "Op Name,Task Type,Task Duration(us),Block Dim,aiv_mte2_time(us)\n"
        f"add,AI_VECTOR_CORE,{report['task_us'] * 1.25},1,0.75\n"
        "other,AI_VECTOR_CORE,99,1,50\n"
    )
    assert "pick one with --op-name" in command("diff", "run", "card", status=2)
    diff = command("diff", "run", "card", "--op-name", "add", "--json")
    assert diff["pipes_us"]["aiv_mte2_time"] == {"a": report["pipes_us"]["aiv_mte2_time"], "b": 0.75}
    for sides in (("run", "card"), ("card/op_summary_0.csv", "run")):
        assert "predicted time is 20.0% below the measured" in command("diff", *sides, "--op-name", "add")


def test_a_profile_of_more_blocks_than_cores_gives_times_for_a_core():
    command("run", write_case(Path("case.json"), blocks=96), "--no-check", "--out", "run")
    Path("card").mkdir()
    for name in ("OpBasicInfo.csv", "PipeUtilization.csv"):
        Path("card", name).write_text(Path("run", name).read_text())
    busy = command("diff", "run", "card", "--json")["pipes_us"]["aiv_mte2_time"]
    assert busy["b"] == pytest.approx(busy["a"], rel=1e-3)
