"""How bytes are changed on their way to the screen and to the port. By default, not at all."""

import codecs
import re
from dataclasses import dataclass, field
from datetime import datetime

ENTER = {"cr": b"\r", "lf": b"\n", "crlf": b"\r\n"}
BACKSPACE = {"del": b"\x7f", "bs": b"\b"}

_HEX_WIDTH = 16
_AS_TEXT = bytes(byte if 32 <= byte < 127 else ord(".") for byte in range(256))
_LINES = re.compile(rb"[^\n]*\n|[^\n]+")


class Recoder:
    """Changes a stream's character set, even when a character is split between reads."""

    def __init__(self, source: str, target: str) -> None:
        self._same = codecs.lookup(source).name == codecs.lookup(target).name
        self._decoder = codecs.getincrementaldecoder(source)("replace")
        self._target = target

    def __call__(self, data: bytes) -> bytes:
        return data if self._same else self._decoder.decode(data).encode(self._target, "replace")


@dataclass
class View:
    """Received bytes as they are to be shown."""

    charset: str = "utf-8"
    hex: bool = False
    timestamps: bool = False
    add_cr: bool = False
    newline: bytes = b"\r\n"
    _at_line_start: bool = True
    _hex_line: bytearray = field(default_factory=bytearray)

    def __post_init__(self) -> None:
        self._recode = Recoder(self.charset, "utf-8")

    def show(self, data: bytes) -> bytes:
        if self.hex:
            data = self._as_hex(data)
        else:
            data = self._recode(data)
            if self.add_cr:
                data = data.replace(b"\n", b"\r\n")
        if self.timestamps and data:
            stamp = f"[{datetime.now():%H:%M:%S.%f}"[:-3].encode() + b"] "
            stamped = stamp.join(_LINES.findall(data))
            data = stamp + stamped if self._at_line_start else stamped
        if data:
            self._at_line_start = data.endswith(b"\n")
        return data

    def end_line(self) -> bytes:
        """What finishes a half-written line, so that something else can be shown."""
        ending = self._end_hex_line() if self._hex_line else self.newline
        ending, self._at_line_start = b"" if self._at_line_start else ending, True
        return ending

    def _as_hex(self, data: bytes) -> bytes:
        shown, start = [], 0
        while part := data[start : start + _HEX_WIDTH - len(self._hex_line)]:
            start += len(part)
            self._hex_line += part
            shown.append(part.hex(" ").encode() + b" ")
            if len(self._hex_line) == _HEX_WIDTH:
                shown.append(self._end_hex_line())
        return b"".join(shown)

    def _end_hex_line(self) -> bytes:
        line, self._hex_line = self._hex_line, bytearray()
        return (
            b"   " * (_HEX_WIDTH - len(line)) + b" |%s|" % line.translate(_AS_TEXT) + self.newline
        )
