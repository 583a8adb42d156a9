"""Chips, and the questions that tiling code asks of them."""

from __future__ import annotations

import itertools

from ._library import Handle, InputError, PathLike, checked, decode, free, lib, take_text, whole_number

_MEMORIES = ("L0A", "L0B", "L0C", "L1", "L2", "UB", "HBM", "FB", "BT")  # as in aicsim_core_mem_type
_QUERY_FAILED = 0xFFFFFFFF


def _memory_number(memory: str) -> int:
    name = memory.upper().replace("_", "")
    if name not in _MEMORIES:
        raise InputError(f'unknown memory "{memory}"; there are {", ".join(_MEMORIES)}')
    return _MEMORIES.index(name)


class Chip(Handle):
    """What `aicsim.chip` gives. The queries follow CANN's PlatformAscendC."""

    def __repr__(self) -> str:
        return f"<aicsim.Chip {self.name}>"

    @property
    def name(self) -> str:
        return decode(lib.aicsim_platform_name(self))

    @property
    def clock_mhz(self) -> float:
        return float(lib.aicsim_platform_clock_mhz(self))

    @property
    def soc_version(self) -> str:
        return decode(lib.aicsim_soc_version_name(lib.aicsim_get_soc_version(self)))

    @property
    def npu_arch(self) -> int:
        return int(lib.aicsim_get_cur_npu_arch(self))

    @property
    def core_num(self) -> int:
        return int(lib.aicsim_get_core_num(self))

    @property
    def core_num_aic(self) -> int:
        return int(lib.aicsim_get_core_num_aic(self))

    @property
    def core_num_aiv(self) -> int:
        return int(lib.aicsim_get_core_num_aiv(self))

    @property
    def lib_api_workspace_size(self) -> int | None:
        """In bytes, or None if the chip does not say."""
        size_bytes = int(lib.aicsim_get_lib_api_workspace_size(self))
        return None if size_bytes == _QUERY_FAILED else size_bytes

    def core_mem_size(self, memory: str) -> int:
        """The bytes that tiling code may plan with, in "UB", "L1", "L0A", "L0B", "L0C", "L2", "HBM", "FB" or "BT"."""
        return int(lib.aicsim_get_core_mem_size(self, _memory_number(memory)))

    def core_mem_bw(self, memory: str) -> int:
        """Bytes per cycle and core, for "L2" and "HBM"."""
        return int(lib.aicsim_get_core_mem_bw(self, _memory_number(memory)))

    def tsch_num_blocks(self, slices: int) -> int:
        """The blocks to launch for so many pieces of vector work, on all the cores."""
        slices = whole_number("slices", slices, 0, 2**32 - 1)
        return int(lib.aicsim_calc_tsch_num_blocks(slices, self.core_num_aic, self.core_num_aiv))

    def key(self, key: str) -> str | None:
        """A key of a CANN platform file, such as "AICoreSpec.ub_size"."""
        value = lib.aicsim_platform_key(self, key)
        return None if value is None else decode(value)


def chip(name: PathLike | None = None, *, clock_mhz: float | None = None) -> Chip:
    """Opens a built-in chip, a JSON profile or a CANN .ini file. The default is that of the command."""
    opened = Chip(checked(lib.aicsim_platform_open, name), lib.aicsim_platform_destroy)
    if clock_mhz is not None:
        checked(lib.aicsim_platform_set_clock_mhz, opened, clock_mhz)
    return opened


def chip_names() -> list[str]:
    """The built-in chips."""
    addresses = lib.aicsim_platform_names()
    names = [take_text(address) for address in itertools.takewhile(bool, addresses)]
    free(addresses)
    return names
