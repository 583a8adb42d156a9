"""Calls a reference. As a program, it runs the "reference" of a case: sim/case/script.c is the other side.

The library runs this file by itself, so it imports nothing of the package.
"""

from __future__ import annotations

import inspect
import json
import os
import runpy
import sys
import traceback
from collections.abc import Mapping
from typing import Any, Callable

import numpy as np
from numpy.typing import NDArray

Reference = Callable[..., Any]

# The name under which the library takes the values of a case's only output.
ONLY_OUTPUT = ""


class BadReferenceError(Exception):
    """The function does not fit the case."""


def widen_bfloat16(bits: NDArray[Any]) -> NDArray[np.float32]:
    """NumPy has no bfloat16, and float32 holds each of its values."""
    wide = bits.astype(np.uint32)
    wide <<= 16
    return wide.view(np.float32)


def call_reference(reference: Reference, params: Mapping[str, Any], inputs: Mapping[str, Any]) -> Mapping[str, Any]:
    """Passes the inputs and parameters that the function names. Gives the expected outputs by name."""
    offered = {**params, **inputs}
    positional = []
    by_name = {}
    for name, parameter in inspect.signature(reference).parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            by_name.update(offered)
        elif name in offered and parameter.kind is parameter.POSITIONAL_ONLY:
            positional.append(offered.pop(name))
        elif name in offered:
            by_name[name] = offered[name]
        elif parameter.default is parameter.empty and parameter.kind is not parameter.VAR_POSITIONAL:
            raise BadReferenceError(
                f'its argument "{name}" is neither an input ({", ".join(inputs)}) nor a parameter ({", ".join(params)})'
            )
    outputs = reference(*positional, **by_name)
    if outputs is None or isinstance(outputs, tuple) or (isinstance(outputs, Mapping) and not outputs):
        raise BadReferenceError('it must return the outputs by name, as in {"y": y}, or the array of the only one')
    return outputs if isinstance(outputs, Mapping) else {ONLY_OUTPUT: outputs}


def _read_input(file: int, dtype: str, shape: list[int]) -> NDArray[Any]:
    with open(file, "rb") as stream:
        elements = np.fromfile(stream, dtype.replace("fp", "float").replace("bf", "uint")).reshape(shape)
    return widen_bfloat16(elements) if dtype == "bf16" else elements


def _write_output(file: int, values: Any) -> None:
    if hasattr(values, "detach") and values.is_floating_point():  # torch, whose bfloat16 NumPy cannot take
        values = values.detach().double()
    with open(file, "wb") as stream:
        np.save(stream, np.asarray(values), allow_pickle=False)


def _serve(script: str, request: dict[str, Any]) -> None:
    reference = runpy.run_path(script).get("reference")
    if not callable(reference):
        raise BadReferenceError('it has no function named "reference"')
    inputs = {name: _read_input(**description) for name, description in request["inputs"].items()}
    files = request["outputs"]
    for name, values in call_reference(reference, request["params"], inputs).items():
        if name == ONLY_OUTPUT and len(files) == 1:
            _write_output(next(iter(files.values())), values)
        elif name in files:
            _write_output(files[name], values)
        else:
            given = f'"{name}"' if name else "one array"
            raise BadReferenceError(f"it returns {given}, but the outputs are: {', '.join(files)}")


def _describe_failure(failure: BaseException) -> str:
    """The traceback, without the frames that lead to the user's code."""
    frames = failure.__traceback__
    while frames and frames.tb_frame.f_globals.get("__name__") in ("__main__", "runpy"):
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(failure), failure, frames))


def _main() -> None:
    script = sys.argv.pop(1)
    sys.path.insert(0, os.path.dirname(script))
    sys.dont_write_bytecode = True
    complaints = sys.stderr  # the library shows these only after a failure
    sys.stderr = sys.stdout
    with open(0, encoding="utf-8", closefd=False) as stream:
        request = json.load(stream)
    try:
        _serve(script, request)
    except BadReferenceError as failure:
        print(failure, file=complaints)
        sys.exit(1)
    except (Exception, SystemExit) as failure:
        print(_describe_failure(failure), file=complaints)
        sys.exit(1)


if __name__ == "__main__":
    _main()
