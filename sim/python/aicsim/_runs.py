"""Single runs and their results."""

from __future__ import annotations

import ctypes
import json
import math
import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from ._arrays import Tensor, as_tensor, values_of, view_arrays
from ._chips import Chip
from ._library import CBaseline, Handle, InputError, PathLike, checked, decode, encode, lib, take_text, whole_number
from ._requests import CaseOptions, LaunchOptions, Request, given_options, request_of_case, value_text

if TYPE_CHECKING:
    from typing_extensions import Unpack

# aicsim_outcome
_FAILED = 1
_UNJUDGED = 2

# A run takes a worker out of here, so threads never share one.
_idle_workers: list[Handle] = []


@dataclass(frozen=True)
class Finding:
    """A race, a deadlock, an access out of bounds or the like. The report has all of its locations."""

    kind: str
    severity: Literal["error", "warning", "note"]
    message: str
    fix: str | None
    file: str | None
    line: int | None


def _finding_of(found: dict[str, Any]) -> Finding:
    place = found["locations"][0] if found["locations"] else {}
    return Finding(
        found["kind"], found["severity"], found["message"], found.get("fix"), place.get("file"), place.get("line")
    )


class Result:
    """The verdict on one run. Printed, it is the summary of `aicsim run`."""

    def __init__(self, handle: Handle, chip: Chip) -> None:
        self._handle = handle
        self._chip = chip
        self.report: dict[str, Any] = json.loads(lib.aicsim_report_json(handle))
        self.status: Literal["ok", "mismatch", "fault"] = self.report["status"]
        self.task_us: float = self.report.get("task_us", math.nan)
        self.params: dict[str, Any] = self.report["params"]
        self.findings = [_finding_of(found) for found in self.report["findings"]]
        self.outputs: dict[str, NDArray[Any]] = {name: values_of(tensor) for name, tensor in self._tensors().items()}

    def _tensors(self) -> dict[str, Tensor]:
        return view_arrays(lib.aicsim_report_outputs(self._handle), owner=self._handle)

    def __str__(self) -> str:
        return decode(lib.aicsim_report_summary(self._handle)).rstrip()

    def __repr__(self) -> str:
        return f"<aicsim.Result {self.status}, {self.task_us:.2f} us, {len(self.findings)} findings>"

    def check(self) -> Result:
        """Raises AssertionError after a fault or a wrong output."""
        __tracebackhide__ = True
        if self.status != "ok":
            raise AssertionError(str(self))
        return self

    def check_time(self, baseline: PathLike, name: str, *, max_slowdown: float = 0.05) -> Result:
        """As `check`, and also raises AssertionError if the run is slower than the baseline's time of that name.

        With AICSIM_UPDATE_BASELINE=1 in the environment, it records the time instead.
        """
        __tracebackhide__ = True
        self.check()
        rule = CBaseline(encode(baseline), max_slowdown, os.environ.get("AICSIM_UPDATE_BASELINE", "") not in ("", "0"))
        address = ctypes.c_void_p()
        outcome = lib.aicsim_baseline_check(rule, name, self._chip, self._handle, ctypes.byref(address))
        message = take_text(address.value)
        if outcome == _FAILED:
            raise AssertionError(f"{name} is {message}\n\n{self}")
        if outcome == _UNJUDGED:
            raise InputError(f"{message}\nAICSIM_UPDATE_BASELINE=1 in the environment updates a baseline")
        return self


def _run_on_idle_worker(request: Request) -> Handle:
    try:
        worker = _idle_workers.pop()
    except IndexError:
        worker = Handle(lib.aicsim_worker_create(), lib.aicsim_worker_destroy)
    report = Handle(lib.aicsim_worker_run(worker, request.handle), lib.aicsim_report_destroy)
    _idle_workers.append(worker)
    return report


def _run(request: Request, out: PathLike | None) -> Result:
    lib.aicsim_request_set_out(request.handle, out, None)
    report = request.carry_out(lambda: _run_on_idle_worker(request))
    complaint = lib.aicsim_report_message(report) or lib.aicsim_report_write_error(report)
    if complaint:
        raise InputError(decode(complaint))
    return Result(report, request.chip)


def run(case: PathLike, **options: Unpack[CaseOptions]) -> Result:
    """Runs a case file, a bundled operator or case, or the folder of a case or an operator project.

    Bad input raises InputError. A faulty kernel is a result: see `Result.check`.
    """
    return _run(request_of_case(case, options), options.get("out"))


def _add_argument(request: Request, name: str, argument: Any) -> Tensor | None:
    if isinstance(argument, (bool, np.bool_)):
        argument = int(argument)
    if argument is None or isinstance(argument, (int, float, np.number)):
        lib.aicsim_request_add_scalar(request.handle, name, "0" if argument is None else value_text(argument))
        return None
    tensor = as_tensor(name, argument)
    if tensor.dtype == "bool":
        tensor = Tensor(tensor.view.view(np.uint8), "uint8")
    checked(lib.aicsim_request_add_tensor, request.handle, name, tensor.for_library(), True)
    return tensor


def _fill_in_place(tensors: dict[str, Tensor], result: Result) -> None:
    outputs = result._tensors()
    changed = [name for name, output in outputs.items() if output.view.tobytes() != tensors[name].view.tobytes()]
    for name in changed:
        if not tensors[name].view.flags.writeable:
            raise InputError(f"the kernel writes {name}, which is read-only")
        for other in tensors:
            if other != name and np.shares_memory(tensors[name].view, tensors[other].view):
                raise InputError(
                    f"the kernel writes {name}, which shares memory with {other}. Each argument is a tensor of its "
                    "own here, so the run would not be the one on a card: pass a copy"
                )
    arrays = lib.aicsim_report_outputs(result._handle)
    for name in changed:
        checked(lib.aicsim_arrays_copy_out, arrays, name, tensors[name].for_library())


def launch(
    kernel: PathLike, *arguments: Any, blocks: int = 1, entry: str | None = None, **options: Unpack[LaunchOptions]
) -> Result:
    """Runs a kernel file with its arguments in order: arrays, numbers, or None for a null pointer.

    What the kernel writes goes into the arrays. They are named arg0, arg1 and so on in the result.
    """
    blocks = whole_number("blocks", blocks, 1, 2**32 - 1)

    def create(chip: Chip, run_options: Handle) -> int:
        return int(checked(lib.aicsim_request_of_kernel, kernel, entry, blocks, chip, run_options))

    request = Request(create, given_options(options, LaunchOptions))
    tensors = {}
    for position, argument in enumerate(arguments):
        name = f"arg{position}"
        if tensor := _add_argument(request, name, argument):
            tensors[name] = tensor
    result = _run(request, options.get("out"))
    _fill_in_place(tensors, result)
    return result
