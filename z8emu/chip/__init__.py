"""The Z8F6403 and what the board wires to it. docs/chip.md explains how it works.

The modules here are ordinary Python. setup.py also joins them into the extension `_core`,
so their top-level names must not clash.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from z8emu.chip.chip import Chip
else:
    try:
        from z8emu.chip._core import Chip
    except ImportError:
        from z8emu.chip.chip import Chip

__all__ = ["Chip"]
