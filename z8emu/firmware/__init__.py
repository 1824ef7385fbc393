"""Running a firmware image on the emulated Z8F6403. Time is in cycles: see z8emu.clock."""

from z8emu.firmware.debug import Debug
from z8emu.firmware.firmware import Firmware
from z8emu.firmware.loading import SUFFIXES, load_image
from z8emu.firmware.storage import flash_path

__all__ = ["SUFFIXES", "Debug", "Firmware", "flash_path", "load_image"]
