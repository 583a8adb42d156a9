"""libaicsim through ctypes. The headers in sim/include/aicsim state each call's contract."""

from __future__ import annotations

import ctypes
import json
import os
import weakref
from ctypes import CFUNCTYPE, POINTER, c_bool, c_char_p, c_double, c_int, c_int64, c_size_t, c_uint, c_uint64, c_void_p
from pathlib import Path
from typing import Any, Callable, Union

# The build writes this file, with paths that lead from the package to the rest of the product.
_PACKAGE = Path(__file__).parent.resolve()
_BUILD = json.loads((_PACKAGE / "build.json").read_text())
VERSION: str = _BUILD["version"]
COMMAND = os.path.normpath(_PACKAGE / _BUILD["command"])

lib = ctypes.CDLL(os.path.normpath(_PACKAGE / _BUILD["library"]))

PathLike = Union[str, "os.PathLike[str]"]


class InputError(ValueError):
    """The input is at fault, not the kernel: a bad case, array or option, or a compile error."""

    __module__ = "aicsim"


class Text:
    """An argument that is text, a path or None."""

    @staticmethod
    def from_param(value: PathLike | None) -> c_char_p:
        return c_char_p(None if value is None else encode(value))


def encode(text: PathLike) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise InputError(f"{text!r} holds a null character")
    return encoded


def decode(text: bytes) -> str:
    return text.decode(errors="replace")


class CArray(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("dtype", c_char_p),
        ("rank", c_int),
        ("shape", POINTER(c_int64)),
        ("strides_bytes", POINTER(c_int64)),
    )


class CBaseline(ctypes.Structure):
    _fields_ = (("path", c_char_p), ("max_slowdown", c_double), ("updates", c_bool))


class CSweepInfo(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("chip", c_char_p),
        ("axis_count", c_int),
        ("row_count", c_size_t),
        ("finished", c_bool),
        ("tie_share", c_double),
        ("is_tune", c_bool),
        ("shard_count", c_int),
        ("problem", c_char_p),
        ("write_error", c_char_p),
    )


PrintCallback = CFUNCTYPE(None, c_void_p, c_char_p)
ReferenceCallback = CFUNCTYPE(c_bool, c_void_p, c_char_p, c_void_p, c_void_p)

_OBJECT = c_void_p
_OWNED_TEXT = c_void_p  # for take_text
_ERROR = POINTER(c_void_p)
_ARRAY = POINTER(CArray)

# Each is the result, and then the parameters.
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "arrays_copy_out": (c_bool, _OBJECT, Text, _ARRAY, _ERROR),
    "arrays_count": (c_size_t, _OBJECT),
    "arrays_get": (_ARRAY, _OBJECT, c_char_p),
    "arrays_name": (c_char_p, _OBJECT, c_size_t),
    "arrays_put": (c_bool, _OBJECT, Text, _ARRAY, _ERROR),
    "baseline_check": (c_int, POINTER(CBaseline), Text, _OBJECT, _OBJECT, _ERROR),
    "calc_tsch_num_blocks": (c_uint, c_uint, c_uint, c_uint),
    "case_add_include_folder": (None, _OBJECT, Text),
    "case_add_macro": (None, _OBJECT, Text),
    "case_describe_tensor": (c_bool, _OBJECT, Text, Text, _ERROR),
    "case_destroy": (None, _OBJECT),
    "case_open": (_OBJECT, Text, _ERROR),
    "case_set": (c_bool, _OBJECT, Text, Text, _ERROR),
    "case_set_expected": (None, _OBJECT, Text, Text),
    "case_set_input": (None, _OBJECT, Text, Text),
    "case_set_operator": (c_bool, _OBJECT, Text, _ERROR),
    "case_set_python": (None, _OBJECT, Text),
    "case_set_seed": (None, _OBJECT, c_uint64),
    "get_core_mem_bw": (c_uint64, _OBJECT, c_int),
    "get_core_mem_size": (c_uint64, _OBJECT, c_int),
    "get_core_num": (c_uint, _OBJECT),
    "get_core_num_aic": (c_uint, _OBJECT),
    "get_core_num_aiv": (c_uint, _OBJECT),
    "get_cur_npu_arch": (c_uint, _OBJECT),
    "get_lib_api_workspace_size": (c_uint, _OBJECT),
    "get_soc_version": (c_int, _OBJECT),
    "options_create": (_OBJECT,),
    "options_destroy": (None, _OBJECT),
    "options_on_print": (None, _OBJECT, PrintCallback, c_void_p),
    "options_set_flags": (None, _OBJECT, c_uint),
    "options_set_jobs": (None, _OBJECT, c_int),
    "options_set_timeout": (None, _OBJECT, c_double),
    "platform_clock_mhz": (c_double, _OBJECT),
    "platform_destroy": (None, _OBJECT),
    "platform_key": (c_char_p, _OBJECT, Text),
    "platform_name": (c_char_p, _OBJECT),
    "platform_names": (POINTER(_OWNED_TEXT),),
    "platform_open": (_OBJECT, Text, _ERROR),
    "platform_set_clock_mhz": (c_bool, _OBJECT, c_double, _ERROR),
    "report_destroy": (None, _OBJECT),
    "report_json": (c_char_p, _OBJECT),
    "report_message": (c_char_p, _OBJECT),
    "report_outputs": (_OBJECT, _OBJECT),
    "report_summary": (c_char_p, _OBJECT),
    "report_write_error": (c_char_p, _OBJECT),
    "request_add_scalar": (None, _OBJECT, Text, Text),
    "request_add_tensor": (c_bool, _OBJECT, Text, _ARRAY, c_bool, _ERROR),
    "request_cancel": (None, _OBJECT),
    "request_case": (_OBJECT, _OBJECT),
    "request_create": (_OBJECT, _OBJECT, _OBJECT, _OBJECT),
    "request_destroy": (None, _OBJECT),
    "request_expected": (_OBJECT, _OBJECT),
    "request_inputs": (_OBJECT, _OBJECT),
    "request_of_kernel": (_OBJECT, Text, Text, c_uint, _OBJECT, _OBJECT, _ERROR),
    "request_on_reference": (None, _OBJECT, ReferenceCallback, c_void_p),
    "request_set_out": (None, _OBJECT, Text, Text),
    "soc_version_name": (c_char_p, c_int),
    "sweep_destroy": (None, _OBJECT),
    "sweep_get_info": (POINTER(CSweepInfo), _OBJECT),
    "sweep_json": (_OWNED_TEXT, _OBJECT),
    "sweep_summary": (_OWNED_TEXT, _OBJECT, c_int, c_int, c_bool),
    "tuner_create": (_OBJECT, _OBJECT),
    "tuner_destroy": (None, _OBJECT),
    "tuner_fix": (None, _OBJECT, Text),
    "tuner_set_budget": (None, _OBJECT, c_uint, c_double),
    "tuner_set_leaders": (None, _OBJECT, c_uint),
    "tuner_set_out": (None, _OBJECT, Text, c_bool),
    "tuner_set_full_check": (None, _OBJECT, c_bool),
    "tuner_set_thorough": (None, _OBJECT, c_bool),
    "tuner_set_values": (None, _OBJECT, c_bool),
    "tuner_sweep": (_OBJECT, _OBJECT, _ERROR),
    "tuner_tune": (_OBJECT, _OBJECT, _ERROR),
    "tuner_vary": (c_bool, _OBJECT, Text, Text, _ERROR),
    "worker_create": (_OBJECT,),
    "worker_destroy": (None, _OBJECT),
    "worker_run": (_OBJECT, _OBJECT, _OBJECT),
}

for _name, (_result, *_parameters) in _SIGNATURES.items():
    _function = getattr(lib, "aicsim_" + _name)
    _function.restype = _result
    _function.argtypes = _parameters

free = ctypes.CDLL(None).free
free.restype = None
free.argtypes = [c_void_p]


def take_text(address: int | None) -> str:
    """Reads a text that the library left to its caller, and frees it."""
    text = decode(ctypes.string_at(address)) if address else ""
    free(address)
    return text


def checked(function: Callable[..., Any], *arguments: object) -> Any:
    """Calls a function whose last parameter is `char **error`."""
    error = c_void_p()
    try:
        result = function(*arguments, ctypes.byref(error))
    except ctypes.ArgumentError as cause:
        raise InputError(str(cause)) from None
    if not result:
        raise InputError(take_text(error.value))
    return result


def whole_number(name: str, value: Any, least: int, most: int) -> int:
    """ctypes would cut a number short that its parameter cannot hold."""
    if not hasattr(value, "__index__") or not least <= value <= most:
        raise InputError(f"{name} takes a whole number from {least} to {most}, not {value!r}")
    return int(value)


class Handle:
    """An object of the library, which is destroyed with its last reference."""

    def __init__(self, address: int, destroy: Callable[[int], None]) -> None:
        self._as_parameter_ = c_void_p(address)
        weakref.finalize(self, destroy, address).atexit = False  # another thread may still be using it then
