"""Sweeps and tunes."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Callable, Literal, Union

from ._library import Handle, InputError, PathLike, checked, decode, lib, take_text, whole_number
from ._requests import CaseOptions, Request, request_of_case, value_text

if TYPE_CHECKING:
    from typing_extensions import Unpack

# The values of each parameter: a list or a range, or text as for --vary.
Space = Mapping[str, Union[str, Iterable[object]]]

_MAX_COUNT = 2**31 - 1
_SUMMARY_ROWS = 20
_SUMMARY_COLUMNS = 100


@dataclass(frozen=True)
class Row:
    """One point. `aicsim.run(case, params=row.params)` runs it again."""

    params: dict[str, Any]
    status: Literal["ok", "mismatch", "fault", "invalid"]
    task_us: float  # NaN unless the status is "ok"
    message: str | None  # why the point is unusable
    tie: bool  # it is within the model's error of the best
    rechecked: bool  # it also ran with values and checks
    outputs_compared: bool
    all_params: dict[str, Any] | None  # of a rechecked row, with those that the host step chose
    sampled_share: float | None = None  # of the outputs' elements, if only a sample of them was compared


def _row_of(row: dict[str, Any]) -> Row:
    return Row(
        params=row["params"],
        status=row["status"],
        task_us=row.get("task_us", math.nan),
        message=row.get("message"),
        tie=row.get("tie", False),
        rechecked=row.get("rechecked", False),
        outputs_compared=row.get("outputs_compared", False),
        all_params=row.get("all_params"),
        sampled_share=row.get("sampled_share"),
    )


class Sweep:
    """The rows of a sweep or a tune, fastest first and unusable ones last. Printed, it is the command's table."""

    def __init__(self, handle: Handle) -> None:
        self.report: dict[str, Any] = json.loads(take_text(lib.aicsim_sweep_json(handle)))
        self.rows = [_row_of(row) for row in self.report["rows"]]
        self._summary = take_text(lib.aicsim_sweep_summary(handle, _SUMMARY_ROWS, _SUMMARY_COLUMNS, False)).rstrip()

    def __str__(self) -> str:
        return self._summary

    def __repr__(self) -> str:
        return f"<aicsim.Sweep of {self.report['name']}, {len(self.rows)} rows>"

    def check(self) -> Sweep:
        """Raises AssertionError if a point has a fault or a wrong output, or if none could run."""
        __tracebackhide__ = True
        statuses = {row.status for row in self.rows}
        if "ok" not in statuses or statuses & {"mismatch", "fault"}:
            raise AssertionError(str(self))
        return self


def _create_tuner(request: Request, vary: Space, leaders: int | None, restart: bool, options: CaseOptions) -> Handle:
    if restart and not options.get("out"):
        raise InputError("restart needs out")
    tuner = Handle(lib.aicsim_tuner_create(request.handle), lib.aicsim_tuner_destroy)
    for key in options.get("params") or {}:
        lib.aicsim_tuner_fix(tuner, key)
    for key, values in vary.items():
        if not isinstance(values, Iterable):
            raise InputError(f'vary: "{key}" takes a list of values, not {values!r}')
        checked(lib.aicsim_tuner_vary, tuner, key, values if isinstance(values, str) else value_text(list(values)))
    if leaders is not None:
        lib.aicsim_tuner_set_leaders(tuner, whole_number("leaders", leaders, 0, _MAX_COUNT))
    lib.aicsim_tuner_set_out(tuner, options.get("out"), restart)
    return tuner


def _explore(request: Request, tuner: Handle, explore: Callable[..., Any]) -> Sweep:
    handle = request.carry_out(lambda: Handle(checked(explore, tuner), lib.aicsim_sweep_destroy))
    info = lib.aicsim_sweep_get_info(handle).contents
    complaint = info.problem or info.write_error
    if complaint:
        raise InputError(decode(complaint))
    return Sweep(handle)


def sweep(
    case: PathLike,
    vary: Space,
    *,
    values: bool | None = None,
    leaders: int | None = None,
    full_check: bool = False,
    restart: bool = False,
    **options: Unpack[CaseOptions],
) -> Sweep:
    """Runs every combination of the values in `vary`, and ranks them.

    `values` compares the outputs at every point, not only at the best. It is the default with a `reference`.
    """
    request = request_of_case(case, options)
    tuner = _create_tuner(request, vary, leaders, restart, options)
    lib.aicsim_tuner_set_full_check(tuner, full_check)
    lib.aicsim_tuner_set_values(tuner, options.get("reference") is not None if values is None else values)
    return _explore(request, tuner, lib.aicsim_tuner_sweep)


def tune(
    case: PathLike,
    vary: Space | None = None,
    *,
    values: bool = False,
    leaders: int | None = None,
    full_check: bool = False,
    thorough: bool = False,
    restart: bool = False,
    max_runs: int | None = None,
    max_seconds: float | None = None,
    **options: Unpack[CaseOptions],
) -> Sweep:
    """Searches the space that the case declares, with `vary` laid over it, for the fastest point."""
    request = request_of_case(case, options)
    tuner = _create_tuner(request, vary or {}, leaders, restart, options)
    lib.aicsim_tuner_set_full_check(tuner, full_check)
    lib.aicsim_tuner_set_thorough(tuner, thorough)
    lib.aicsim_tuner_set_values(tuner, values)
    runs = 0 if max_runs is None else whole_number("max_runs", max_runs, 1, _MAX_COUNT)
    lib.aicsim_tuner_set_budget(tuner, runs, max_seconds or 0)
    return _explore(request, tuner, lib.aicsim_tuner_tune)
