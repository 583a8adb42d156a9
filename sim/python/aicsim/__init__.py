"""A simulator of the Ascend AI core. It says whether a kernel is right and safe, and how long it takes."""

from ._chips import Chip, chip, chip_names
from ._library import VERSION, InputError
from ._runs import Finding, Result, launch, run
from ._sweeps import Row, Sweep, sweep, tune

__version__ = VERSION
__all__ = [
    "Chip",
    "Finding",
    "InputError",
    "Result",
    "Row",
    "Sweep",
    "chip",
    "chip_names",
    "launch",
    "run",
    "sweep",
    "tune",
]
