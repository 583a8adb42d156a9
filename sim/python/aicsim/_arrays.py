"""Arrays on their way to the library and back."""

from __future__ import annotations

import ctypes
from ctypes import POINTER, c_char_p, c_int32, c_int64, c_uint8, c_uint16, c_uint64, c_void_p
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._library import CArray, InputError, checked, decode, lib
from ._reference import widen_bfloat16


class _DLTensor(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("device_type", c_int32),
        ("device_id", c_int32),
        ("ndim", c_int32),
        ("type_code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_uint64),
    )


_DLPACK_CPU = 1
_DLPACK_BFLOAT = 4
_DLPACK_KINDS = {0: "i", 1: "u", 2: "f", _DLPACK_BFLOAT: "u", 6: "b"}
_open_capsule = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, c_char_p)(("PyCapsule_GetPointer", ctypes.pythonapi))


@dataclass(frozen=True)
class Tensor:
    """A view of the caller's memory. That of bfloat16 holds its bits."""

    view: NDArray[Any]
    dtype: str

    def for_library(self) -> CArray:
        numbers = c_int64 * self.view.ndim
        shape, strides = numbers(*self.view.shape), numbers(*self.view.strides)
        return CArray(self.view.ctypes.data, self.dtype.encode(), self.view.ndim, shape, strides)


def _view_at(
    address: int, dtype: str, shape: list[int], strides_bytes: tuple[int, ...] | None, owner: object
) -> NDArray[Any]:
    if 0 in shape:
        return np.empty(shape, dtype)
    interface = {
        "version": 3,
        "data": (address, False),
        "typestr": np.dtype(dtype).str,
        "shape": tuple(shape),
        "strides": strides_bytes,
    }
    return np.asarray(SimpleNamespace(__array_interface__=interface, owner=owner))


def _from_dlpack(name: str, source: Any) -> Tensor:
    """np.from_dlpack refuses bfloat16, and its view may be read-only."""
    if source.__dlpack_device__()[0] != _DLPACK_CPU:
        raise InputError(f'the array "{name}" is not in the memory of the host: pass a copy on the CPU')
    try:
        capsule = source.__dlpack__()
    except (BufferError, RuntimeError) as cause:
        raise InputError(f'the array "{name}": {cause}') from None
    tensor = _DLTensor.from_address(_open_capsule(capsule, b"dltensor"))
    if tensor.type_code not in _DLPACK_KINDS or tensor.lanes != 1 or tensor.bits % 8 != 0:
        raise InputError(f'the array "{name}" holds a type that no tensor can')
    element_bytes = tensor.bits // 8
    strides_bytes = tuple(step * element_bytes for step in tensor.strides[: tensor.ndim]) if tensor.strides else None
    address = (tensor.data or 0) + tensor.byte_offset
    dtype = f"{_DLPACK_KINDS[tensor.type_code]}{element_bytes}"
    view = _view_at(address, dtype, tensor.shape[: tensor.ndim], strides_bytes, owner=capsule)
    return Tensor(view, "bfloat16" if tensor.type_code == _DLPACK_BFLOAT else view.dtype.name)


def as_tensor(name: str, source: Any) -> Tensor:
    """Takes an array of NumPy, or anything with DLPack or the buffer protocol, without a copy."""
    if isinstance(source, (np.ndarray, np.generic)):
        view = np.asarray(source)
    elif hasattr(source, "__dlpack__"):
        return _from_dlpack(name, source)
    else:
        try:
            view = np.asarray(memoryview(source))
        except TypeError:
            raise InputError(f'"{name}" is a {type(source).__name__}: expected an array') from None
    if view.dtype.names:  # a struct, such as tiling data
        view = np.frombuffer(view.tobytes(), np.uint8)
    if not view.dtype.isnative:
        raise InputError(f'the array "{name}" is big-endian: convert it with astype')
    return Tensor(view, view.dtype.name)


def put_array(arrays: int, name: str, source: Any) -> None:
    tensor = as_tensor(name, source)
    checked(lib.aicsim_arrays_put, arrays, name, tensor.for_library())


def view_arrays(arrays: int, owner: object) -> dict[str, Tensor]:
    """Each view keeps the owner of the arrays alive."""
    tensors = {}
    for position in range(lib.aicsim_arrays_count(arrays)):
        name = lib.aicsim_arrays_name(arrays, position)
        array = lib.aicsim_arrays_get(arrays, name).contents
        dtype = decode(array.dtype)
        view = _view_at(array.data, dtype.replace("bfloat", "uint"), array.shape[: array.rank], None, owner)
        tensors[decode(name)] = Tensor(view, dtype)
    return tensors


def values_of(tensor: Tensor) -> NDArray[Any]:
    return widen_bfloat16(tensor.view) if tensor.dtype == "bfloat16" else tensor.view
