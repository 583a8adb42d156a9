"""The options that runs, sweeps and tunes share, and the request that is made of them."""

from __future__ import annotations

import functools
import json
import math
import os
import sys
from collections.abc import Mapping, Sequence
from typing import Any, Callable, Literal, TypedDict, TypeVar, cast

import numpy as np

from ._arrays import put_array, values_of, view_arrays
from ._calls import Caller
from ._chips import Chip, chip
from ._library import Handle, InputError, PathLike, PrintCallback, ReferenceCallback, checked, decode, lib, whole_number
from ._reference import BadReferenceError, Reference, call_reference

T = TypeVar("T")

# aicsim_flag
_TIMING_ONLY = 1 << 0
_NO_CHECK = 1 << 1
_NO_VERIFY = 1 << 2
_WARM_L2 = 1 << 3
_NO_AUTO_SYNC = 1 << 5
_AUTO_SYNC = 1 << 6

_MAX_JOBS = 1024


class LaunchOptions(TypedDict, total=False):
    chip: PathLike | Chip
    include: Sequence[PathLike]
    macros: Mapping[str, object]
    l2: Literal["cold", "warm"]
    timing_only: bool
    no_check: bool
    auto_sync: bool
    jobs: int
    timeout: float
    out: PathLike


class CaseOptions(LaunchOptions, total=False):
    params: Mapping[str, object]
    inputs: Mapping[str, Any]
    expected: Mapping[str, Any]
    outputs: Mapping[str, str]
    reference: Reference
    operator: str
    seed: int
    no_verify: bool


def given_options(options: T, known: type) -> T:
    """Without those that are None. Fails on one that `known` lacks."""
    named = cast("dict[str, object]", options)
    for name in named:
        if name not in known.__annotations__:
            raise InputError(f'unknown option "{name}"; there are {", ".join(known.__annotations__)}')
    return cast(T, {name: value for name, value in named.items() if value is not None})


def _plain_value(value: object) -> object:
    if isinstance(value, (np.generic, np.ndarray)):
        return value.tolist()
    if isinstance(value, range):
        return list(value)
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    raise InputError(f"a parameter is a number, a string, a bool, None or a list, not {type(value).__name__}")


def value_text(value: object) -> str:
    """A parameter's value as --set takes it."""
    if isinstance(value, (float, np.floating)) and not math.isfinite(value):
        return str(value)
    return json.dumps(value, default=_plain_value)


def _flags_of(options: Mapping[str, Any]) -> int:
    l2 = options.get("l2", "cold")
    if l2 not in ("cold", "warm"):
        raise InputError(f'l2 takes "cold" or "warm", not {l2!r}')
    flags = _WARM_L2 if l2 == "warm" else 0
    for name, flag in (("timing_only", _TIMING_ONLY), ("no_check", _NO_CHECK), ("no_verify", _NO_VERIFY)):
        if options.get(name):
            flags |= flag
    if "auto_sync" in options:
        flags |= _AUTO_SYNC if options["auto_sync"] else _NO_AUTO_SYNC
    if flags & (_TIMING_ONLY | _NO_VERIFY) and (options.get("expected") or options.get("reference")):
        raise InputError("timing_only and no_verify compare nothing, so they take no expected outputs and no reference")
    return flags


class Request:
    """A request of the library. `create` makes it from the chip and the options of the run."""

    def __init__(self, create: Callable[[Chip, Handle], int], options: LaunchOptions) -> None:
        if options.get("out") == "":
            raise InputError("out needs a folder")
        named_chip = options.get("chip")
        self.chip = named_chip if isinstance(named_chip, Chip) else chip(named_chip)
        self._caller = Caller()
        self._callbacks: list[object] = []  # the library holds only their addresses
        self.handle = Handle(create(self.chip, self._run_options(options)), lib.aicsim_request_destroy)
        self.case = lib.aicsim_request_case(self.handle)
        folders = options.get("include", ())
        for folder in [folders] if isinstance(folders, (str, os.PathLike)) else folders:
            lib.aicsim_case_add_include_folder(self.case, folder)
        for name, value in options.get("macros", {}).items():
            lib.aicsim_case_add_macro(self.case, f"{name}={int(value) if isinstance(value, bool) else value}")

    def _run_options(self, options: LaunchOptions) -> Handle:
        handle = Handle(lib.aicsim_options_create(), lib.aicsim_options_destroy)
        lib.aicsim_options_set_flags(handle, _flags_of(options))
        jobs = options.get("jobs", min(len(os.sched_getaffinity(0)), _MAX_JOBS))
        lib.aicsim_options_set_jobs(handle, whole_number("jobs", jobs, 1, _MAX_JOBS))
        if "timeout" in options:
            if not 0 < options["timeout"] < math.inf:
                raise InputError(f"timeout takes seconds above 0, not {options['timeout']}")
            lib.aicsim_options_set_timeout(handle, options["timeout"])
        caller = self._caller  # a callback that held `self` would keep the arrays until a garbage collection

        def on_print(_context: int, text: bytes) -> None:
            caller.ask(lambda: print(decode(text), end="", flush=True))

        self._callbacks.append(PrintCallback(on_print))
        lib.aicsim_options_on_print(handle, self._callbacks[-1], None)
        return handle

    def set_reference(self, reference: Reference) -> None:
        if not callable(reference):
            raise InputError('reference takes a function; a case names a Python file under its "reference" key')
        caller = self._caller

        def on_reference(_context: int, params: bytes, inputs: int, expected: int) -> bool:
            return caller.ask(lambda: _answer(reference, json.loads(params), inputs, expected))

        self._callbacks.append(ReferenceCallback(on_reference))
        lib.aicsim_request_on_reference(self.handle, self._callbacks[-1], None)

    def carry_out(self, work: Callable[[], T]) -> T:
        """Makes a long call that uses this request. An exception on the calling thread cancels it."""
        return self._caller.call(work, cancel=functools.partial(lib.aicsim_request_cancel, self.handle))


def _answer(reference: Reference, params: dict[str, Any], inputs: int, expected: int) -> None:
    # Copies, since the function may keep them for longer than the run does.
    arrays = {name: values_of(tensor).copy() for name, tensor in view_arrays(inputs, owner=None).items()}
    try:
        outputs = call_reference(reference, params, arrays)
    except BadReferenceError as failure:
        raise InputError(f"the reference: {failure}") from None
    for name, values in outputs.items():
        put_array(expected, name, np.asarray(values) if isinstance(values, (int, float, list)) else values)


def _give_tensors(request: Request, options: CaseOptions) -> None:
    for name, source in options.get("inputs", {}).items():
        if isinstance(source, str) and source.endswith("]"):
            checked(lib.aicsim_case_describe_tensor, request.case, name, source)
        elif isinstance(source, (str, os.PathLike)):
            lib.aicsim_case_set_input(request.case, name, source)
        else:
            put_array(lib.aicsim_request_inputs(request.handle), name, source)
    for name, source in options.get("expected", {}).items():
        if isinstance(source, (str, os.PathLike)):
            lib.aicsim_case_set_expected(request.case, name, source)
        else:
            put_array(lib.aicsim_request_expected(request.handle), name, source)
    for name, description in options.get("outputs", {}).items():
        checked(lib.aicsim_case_describe_tensor, request.case, name, description)


def request_of_case(case: PathLike, options: CaseOptions) -> Request:
    options = given_options(options, CaseOptions)
    opened = Handle(checked(lib.aicsim_case_open, case), lib.aicsim_case_destroy)
    request = Request(lambda chip, run_options: int(lib.aicsim_request_create(opened, chip, run_options)), options)
    lib.aicsim_case_set_python(request.case, sys.executable or None)
    for key, value in options.get("params", {}).items():
        checked(lib.aicsim_case_set, request.case, key, value_text(value))
    if "operator" in options:
        checked(lib.aicsim_case_set_operator, request.case, options["operator"])
    if "seed" in options:
        lib.aicsim_case_set_seed(request.case, whole_number("seed", options["seed"], 0, 2**64 - 1))
    _give_tensors(request, options)
    if "reference" in options:
        request.set_reference(options["reference"])
    return request
