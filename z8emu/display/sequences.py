"""The shortest escape sequence for a cursor move or a change of style.

Only what a VT100 knows is used, plus the ANSI colours. A line feed is never used to move down,
because some terminals add a carriage return to it.
"""

from functools import partial

from z8emu.display.frame import STRIDE
from z8emu.display.memo import Memo
from z8emu.display.style import Style

UNKNOWN = -STRIDE * STRIDE
# CAN first: it ends whatever half of a sequence the terminal was left with.
START = b"\x18\x1b[m\x1b[?25l"
CLEAR_SCREEN = b"\x1b[2J"
CLEAR_LINE = b"\x1b[K"
GOODBYE = b"\x18\x1b[m\x1b[?25h\x1b[999H\r\n"

_SWITCH_OFF = {1: 22, 4: 24, 5: 25, 7: 27}


def move(origin: int, target: int) -> bytes:
    """Take the cursor from one place to another. The origin may be UNKNOWN."""
    absolute = _ABSOLUTE[target]
    if origin == UNKNOWN:
        return absolute
    relative = (_RELATIVE if target % STRIDE else _TO_MARGIN)[target - origin]
    return relative if len(relative) < len(absolute) else absolute


def _absolute(place: int) -> bytes:
    y, x = divmod(place, STRIDE)
    return f"\x1b[{y + 1 if y else ''}{f';{x + 1}' if x else ''}H".encode()


def _relative(distance: int, to_margin: bool = False) -> bytes:
    down = round(distance / STRIDE)
    right = distance - down * STRIDE
    vertical = _steps(down, "B", "\x1bD") if down > 0 else _steps(-down, "A", "\x1bM")
    if right > 0:
        horizontal = _steps(right, "C", "\x1b[C")
    else:
        horizontal = "\r" if right and to_margin else _steps(-right, "D", "\b")
    return (vertical + horizontal).encode()


_ABSOLUTE, _RELATIVE = Memo(_absolute), Memo(_relative)
_TO_MARGIN = Memo[int, bytes](partial(_relative, to_margin=True))


def _steps(count: int, final: str, single: str) -> str:
    return min(single * count, f"\x1b[{count}{final}", key=len)


def restyle(old: Style, new: Style, colour: bool) -> bytes:
    """Change the style by a reset or by its differences, whichever is shorter."""
    if old == new:
        return b""
    options = [";".join(["", *_differences(Style(), new)])]
    # A monochrome VT100 can switch attributes off only all at once.
    if colour or old.attributes <= new.attributes:
        options.append(";".join(_differences(old, new)))
    return f"\x1b[{min(options, key=len)}m".encode()


def _differences(old: Style, new: Style) -> list[str]:
    codes = [_SWITCH_OFF[code] for code in sorted(old.attributes - new.attributes)]
    codes += sorted(new.attributes - old.attributes)
    if new.foreground != old.foreground:
        codes.append(new.foreground)
    if new.background != old.background:
        codes.append(new.background + 10)
    return [str(code) for code in codes]
