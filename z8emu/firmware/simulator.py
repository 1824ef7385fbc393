"""Recognising a build made for ZDS's simulator.

Zilog's serial library is the same in both kinds of build. It looks at the variable `g_simulate`,
and when that is 1 it sends without ever waiting for the UART, which may not even be enabled.
"""

import re
from functools import lru_cache

from z8emu.images import Image

# Without symbols the variable is found by what is done with it: a comparison with 1, a jump if
# equal, and soon afterwards a store to a UART's data register with no look at its status.
_TEST = re.compile(
    rb"(?: \xa9\x01 ([\x00-\x0d].) | \xa6 ([\x00-\xdf]) \x01 ) \x6b (.)  # CPX or CP, JR Z",
    re.VERBOSE | re.DOTALL,
)
_SEND = re.compile(rb"\x94[\x0f\x1f\x2f\x3f\x4f\x5f\x6f\x7f][\x40\x48]")  # LDX UxTXD, r0-r7
_STATUS = re.compile(rb"[\x0f\x1f\x2f\x3f\x4f\x5f\x6f\x7f][\x41\x49]")
_BOTH_BRANCHES = 160  # bytes


def simulator_flag(image: Image) -> int | None:
    """The address of `g_simulate`, if the image has it."""
    symbol = image.find("_g_simulate")
    if symbol and not symbol.in_flash:
        return symbol.address & 0xFFF
    return None if image.symbols else _flag_in_code(image.flash)


@lru_cache(maxsize=4)
def _flag_in_code(flash: bytes) -> int | None:
    for test in _TEST.finditer(flash):
        start, end = test.end(), test.end() + _BOTH_BRANCHES
        send = _SEND.search(flash, start, start + test[3][0])
        status = _STATUS.search(flash, start, end)
        # The other branch, for a real UART, follows: it waits and then sends.
        if (
            send
            and status
            and send.end() < status.start()
            and _SEND.search(flash, status.end(), end)
        ):
            return int.from_bytes(test[1] or test[2])
    return None
