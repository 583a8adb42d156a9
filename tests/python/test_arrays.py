"""The kinds of array that go in and come back."""

import array
import ctypes
import gc

import numpy as np
import pytest
from support import KERNEL, Mode

import aicsim


class Exported:
    """Offers NumPy's own DLPack export and nothing else. It can relabel uint16 as bfloat16, as torch exports that."""

    TYPE_CODE_OFFSET = 20
    BFLOAT = 4

    def __init__(self, values, bfloat16=False, device=1):
        self.values, self.bfloat16, self.device = values, bfloat16, device

    def __dlpack_device__(self):
        return self.device, 0

    def __dlpack__(self):
        capsule = self.values.__dlpack__()
        if self.bfloat16:
            pointer_of = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
            address = pointer_of(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
            ctypes.c_uint8.from_address(address + self.TYPE_CODE_OFFSET).value = self.BFLOAT
        return capsule


def add(x, y, n=8, mode=Mode.RIGHT):
    return aicsim.launch(KERNEL, x, y, n, 0.5, mode).check()


@pytest.mark.parametrize("wrap", [np.asarray, Exported, memoryview])
def test_strided_views_are_read_and_filled_in_place(wrap):
    x = np.arange(8, dtype=np.float32).reshape(2, 4).T
    whole = np.zeros(17, np.float32)
    add(wrap(x), wrap(whole[1::2]))
    assert whole[1::2].tolist() == [0.5, 4.5, 1.5, 5.5, 2.5, 6.5, 3.5, 7.5]
    assert not whole[::2].any()


def test_plain_buffers_and_numpy_scalars_are_taken():
    y = array.array("f", [0] * 8)
    x = np.arange(8, dtype=np.float32).tobytes()
    aicsim.launch(KERNEL, x, y, np.int64(8), np.float32(2), False).check()
    assert y.tolist() == list(range(2, 10))


def test_bfloat16_keeps_its_bits_and_comes_back_as_float32():
    values = np.linspace(-4, 3.5, 16, dtype=np.float32)
    bits = (values.view(np.uint32) >> 16).astype(np.uint16)
    copied = np.zeros_like(bits)
    result = add(Exported(bits, bfloat16=True), Exported(copied, bfloat16=True), mode=Mode.COPY)
    assert copied.tolist() == bits.tolist()
    assert result.report["outputs"][1]["dtype"] == "bf16"
    assert result.outputs["arg1"].tolist() == values.tolist()


def test_an_output_outlives_its_result():
    y = add(np.ones(8, np.float32), np.zeros(8, np.float32)).outputs["arg1"]
    gc.collect()
    assert y.tolist() == [1.5] * 8


def test_an_array_that_is_written_may_not_be_another_argument_too():
    x = np.ones(8, np.float32)
    with pytest.raises(aicsim.InputError, match="writes arg1, which shares memory with arg0"):
        add(x, x)
    assert x.tolist() == [1] * 8


def test_a_read_only_array_stays_as_it_is():
    y = np.zeros(8, np.float32)
    y.flags.writeable = False
    with pytest.raises(aicsim.InputError, match="arg1, which is read-only"):
        add(np.ones(8, np.float32), y)
    assert not y.any()


@pytest.mark.parametrize(
    ("x", "reason"),
    [
        ([1.0, 2.0], "is a list"),
        (np.zeros(8, np.complex64), "complex64"),
        (np.zeros(8, ">f4"), "big-endian"),
        (Exported(np.zeros(8, np.complex64)), "a type that no tensor can"),
        (Exported(np.zeros(8), device=2), "not in the memory of the host"),
    ],
)
def test_a_bad_array_is_named(x, reason):
    with pytest.raises(aicsim.InputError, match=f'"arg0".*{reason}'):
        add(x, np.zeros(8, np.float32))
