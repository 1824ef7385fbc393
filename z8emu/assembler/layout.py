"""What one pass of the assembler builds: segments, the names in them, and the flash."""

import re
from dataclasses import dataclass
from functools import cached_property

from z8emu.assembler.expressions import SourceError
from z8emu.images.image import FLASH_SIZE, VECTORS_END, erased_flash
from z8emu.isa.names import REGISTERS

# Where each address space's first segment goes, and where the space ends. RDATA leaves out
# two groups of working registers, and the addresses that an 8-bit operand cannot name.
SPACES = {"ROM": (VECTORS_END, FLASH_SIZE), "RDATA": (0x20, 0xE0), "EDATA": (0x100, 0xE00)}

# Zilog's assembler takes FFh without a leading zero, unless something has that name.
_HEX_NAME = re.compile(r"[0-9A-F]{1,8}H", re.IGNORECASE)

_STANDARD_SEGMENTS = {
    "CODE": "ROM",
    "ROM_DATA": "ROM",
    "ROM_TEXT": "ROM",
    "NEAR_BSS": "RDATA",
    "NEAR_DATA": "RDATA",
    "FAR_BSS": "EDATA",
    "FAR_DATA": "EDATA",
}


@dataclass
class Segment:
    space: str
    address: int  # of the next byte
    floating: bool  # it is placed after the segment before it
    alignment: int = 1


class Layout:
    """Segments are placed, and names that come later are known, from the pass before."""

    def __init__(self, before: "Layout | None") -> None:
        self.flash = erased_flash()
        self.written = bytearray(FLASH_SIZE)
        self.values: dict[str, int] = {}
        self.segments: dict[str, Segment] = {}
        self.scope = 0
        self._anonymous = 0
        self._variables: set[str] = set()
        self._earlier_values = before.values if before else {}
        self._starts = before.next_starts() if before else {}
        for name, space in _STANDARD_SEGMENTS.items():
            self.add_segment(name, space)
        self.segment = self.segments["CODE"]

    def add_segment(self, name: str, space: str, origin: int | None = None, align: int = 1) -> None:
        start = self._starts.get(name, SPACES[space][0]) if origin is None else origin
        self.segments[name] = Segment(space, start, origin is None, align)

    def next_starts(self) -> dict[str, int]:
        free, starts = {space: start for space, (start, _) in SPACES.items()}, {}
        for name, segment in self.segments.items():
            if segment.floating:
                starts[name] = free[segment.space] + -free[segment.space] % segment.alignment
                free[segment.space] = segment.address
        return starts

    def settled(self) -> bool:
        """Whether another pass would come out the same."""
        return self.values == self._earlier_values and self.next_starts() == self._starts

    def _key(self, name: str) -> str:
        if name.upper() in ("$$", "$B", "$F"):
            return f"$${self._anonymous + (name.upper() == '$F')}"
        return f"{name} {self.scope}" if name.startswith("$") else name

    def define(self, name: str, value: int, *, variable: bool = False) -> None:
        self._anonymous += name == "$$"
        key = self._key(name)
        if key in self.values and not (variable and key in self._variables):
            raise SourceError(f"{name} is already defined")
        if variable:
            self._variables.add(key)
        self.values[key] = value

    def lookup(self, name: str) -> int:
        if name == "$":
            return self.segment.address
        key = self._key(name)
        for known in (self.values, self._earlier_values):
            if key in known:
                return known[key]
        if name.upper() in REGISTERS:
            return REGISTERS[name.upper()]
        if _HEX_NAME.fullmatch(name):
            return int(name[:-1], 16)
        other = self._spellings.get(name.lower())
        raise SourceError(f"{name} is not defined" + (f", but {other} is" if other else ""))

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {name.lower(): name for name in self._earlier_values}

    def advance(self, size: int) -> None:
        segment = self.segment
        if size < 0:
            raise SourceError("the size is negative")
        segment.address += size
        if segment.address > (end := SPACES[segment.space][1]) and size:
            raise SourceError(f"{segment.space} is full: it ends at %{end - 1:X}")

    def store(self, address: int, data: bytes) -> None:
        end = address + len(data)
        if (clash := self.written.find(1, address, end)) >= 0:
            raise SourceError(f"address %{clash:04X} is already in use")
        self.flash[address:end] = data
        self.written[address:end] = b"\1" * len(data)
