import math
from pathlib import Path

import pytest
from support import Mode, write_case

import aicsim


def reference(x, addend):
    return {"y": x + addend}


def test_a_reference_is_called_for_each_shape():
    sizes = []

    def counting(x, addend):
        sizes.append(len(x))
        return reference(x, addend)

    sweep = aicsim.sweep(write_case(Path("case.json")), {"n": range(8, 48, 8)}, reference=counting).check()
    assert sorted(sizes) == [8, 16, 24, 32, 40]
    assert all(row.outputs_compared for row in sweep.rows)


def test_the_winner_of_a_tune_is_right_and_replays():
    case = write_case(Path("case.json"), space={"mode": [Mode.SLOW, Mode.RIGHT, Mode.COPY], "n": [8, 16]})
    tuned = aicsim.tune(case, params={"n": 512}, reference=reference)
    best = tuned.rows[0]
    assert best.params == {"n": 512, "addend": 0.5, "mode": Mode.RIGHT}
    assert aicsim.run(case, params=best.params).task_us == best.task_us

    wrong = tuned.rows[-1]
    assert (wrong.params["mode"], wrong.status) == (Mode.COPY, "mismatch")
    assert math.isnan(wrong.task_us)
    with pytest.raises(AssertionError, match="wrong elements"):
        tuned.check()


@pytest.mark.parametrize(
    ("vary", "reason"), [({}, "needs"), ({"m": [1]}, '"m"'), ({"n": 8}, "list of values"), ({"n": "8:1"}, "backward")]
)
def test_a_bad_space_raises(vary, reason):
    with pytest.raises(aicsim.InputError, match=reason):
        aicsim.sweep(write_case(Path("case.json")), vary)
