"""The records of a `.lod` file, which is ZDS II's dialect of IEEE-695.

A record starts with a byte of E0 or above and has no length. A number below 80 is itself;
80+n is followed by n big-endian bytes. A letter is ASCII plus 80, and is read here as a number.
A name is a length and that many characters.
"""

from z8emu.errors import ImageError

MODULE, END, ASSIGN, SELECT, SECTION, PUBLIC = 0xE0, 0xE1, 0xE2, 0xE5, 0xE6, 0xE8
LOAD, ITEM, ATTRIBUTE, TYPE, BLOCK, BLOCK_END = 0xED, 0xF0, 0xF1, 0xF2, 0xF8, 0xF9

CODE_SPACE = ord("C")
_LONG_NAMES = {0xDE: 1, 0xDF: 2}


def letter(char: str) -> int:
    return ord(char) + 0x80


class Reader:
    """A position in one part of the file. Reading past the file's end raises IndexError."""

    def __init__(self, data: bytes, start: int, end: int) -> None:
        self._data = data
        self.position = start
        self._end = end

    def more(self) -> bool:
        return self.position < self._end

    def byte(self) -> int:
        self.position += 1
        return self._data[self.position - 1]

    def take(self, count: int) -> bytes:
        self.position += count
        if self.position > self._end:
            raise self.damaged()
        return self._data[self.position - count : self.position]

    def number(self) -> int:
        first = self.byte()
        return int.from_bytes(self.take(first - 0x80)) if 0x80 <= first <= 0x88 else first

    def numbers(self) -> list[int]:
        """The rest of the record. Most of a file is read here, so `number` is inlined."""
        data, at, values = self._data, self.position, []
        while (value := data[at]) < MODULE:
            at += 1
            if 0x80 <= value <= 0x88:
                start, at = at, at + value - 0x80
                value = int.from_bytes(data[start:at])
            values.append(value)
        self.position = at
        return values

    def name(self) -> str:
        length = self.byte()
        if length in _LONG_NAMES:
            length = int.from_bytes(self.take(_LONG_NAMES[length]))
        return self.take(length).decode("latin-1")

    def damaged(self) -> ImageError:
        return ImageError(f"the file is damaged near byte {self.position}")
