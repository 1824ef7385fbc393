"""What all commands share: the board, and ways of reading arguments."""

from collections.abc import Iterable

from z8emu.debug.target import Target
from z8emu.debug.values import BYTE, Place
from z8emu.debug.views import Views
from z8emu.errors import Z8Error
from z8emu.images.image import FLASH_SIZE

Lines = Iterable[str]


class Usage(Exception):
    """The command was given the wrong arguments."""


def seconds_in(text: str, default: float) -> float:
    try:
        seconds = float(text or default)
    except ValueError:
        raise Usage from None
    if not seconds > 0:
        raise Usage
    return seconds


def words_in(text: str, least: int, most: int) -> list[str]:
    """Padded with empty words to `most`."""
    words = text.split()
    if not least <= len(words) <= most:
        raise Usage
    return words + [""] * (most - len(words))


class Commands:
    def __init__(self, target: Target, views: Views) -> None:
        self._target, self._views = target, views
        self._board, self._debug = target.board, target.debug
        self._image, self._values = target.image, target.values

    def _count(self, text: str, default: int, most: int) -> int:
        number = self._values.evaluate(text) if text else default
        if not 0 < number <= most:
            raise Z8Error(f"the count must be from 1 to {most}")
        return number

    def _location(self, text: str) -> int:
        """A function, FILE:LINE, a line of the current file, or an address."""
        file, _, number = text.rpartition(":")
        if number.isascii() and number.isdigit() and len(number) < 9:
            here = self._image.line_at(self._debug.pc)
            file = file.replace("\\", "/").rpartition("/")[2] or (here.file if here else "")
            if lines := self._image.find_line(file, int(number)):
                return lines[0].address
            files = ", ".join(sorted({line.file for line in self._image.lines}))
            known = f"there are lines for {files}" if files else "for an address, write %1234"
            raise Z8Error(f"no code at or after line {text}: {known}")
        symbol = self._image.find(text, near=self._debug.pc)
        if symbol and not symbol.is_code:
            raise Z8Error(f"{text} is a variable, not code: try `watch {text}` or `x {text}`")
        address = symbol.address if symbol else self._values.evaluate(text.removeprefix("*"))
        if not 0 <= address < FLASH_SIZE:
            raise Z8Error(f"{text} is outside the flash")
        return address

    def _place(self, text: str) -> Place:
        """A variable, a register, or the byte at an address in the register file."""
        if place := self._values.find(text):
            return place
        if symbol := self._image.find(text):
            return Place("flash", symbol.address, BYTE)
        if not 0 <= (address := self._values.evaluate(text)) < 0x1000:
            raise Z8Error(f"{text} is outside the register file, which ends at %FFF")
        return Place("registers", address, BYTE)
