"""The LED matrices, drawn at four sizes."""

from collections.abc import Callable
from typing import NamedTuple

from z8emu.devices.font import COLUMNS, MATRICES, PITCH, ROWS, Dots
from z8emu.display.cells import Cell, cell
from z8emu.display.frame import Frame

_GLOW, _LIT = 0.15, 0.5
_QUADRANTS = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"
# The bit of each braille dot, in reading order.
_BRAILLE_BITS = (0, 3, 1, 4, 2, 5, 6, 7)
_GAP = -1.0


class LedStyle(NamedTuple):
    """Each cell shows `across` by `down` dots, and cells are `spacing` columns apart."""

    across: int
    down: int
    spacing: int
    cell_for: Callable[[list[float]], Cell]

    @property
    def size(self) -> tuple[int, int]:
        columns = -(-(MATRICES * PITCH - 1) // self.across)
        return (columns - 1) * self.spacing + 1, -(-ROWS // self.down)

    def draw(self, frame: Frame, left: int, top: int, dots: Dots) -> None:
        def brightness(x: int, y: int) -> float:
            matrix, column = divmod(x, PITCH)
            return dots[y][matrix * COLUMNS + column] if column < COLUMNS and y < ROWS else _GAP

        for y in range(0, ROWS, self.down):
            for x in range(0, MATRICES * PITCH - 1, self.across):
                patch = [
                    brightness(x + right, y + down)
                    for down in range(self.down)
                    for right in range(self.across)
                ]
                place = left + x // self.across * self.spacing, top + y // self.down
                frame.put(*place, self.cell_for(patch))


def _round(patch: list[float]) -> Cell:
    (dot,) = patch
    if dot > _LIT:
        return cell("●", "bright_green", ascii="#")
    if dot > _GLOW:
        return cell("•", "green")
    return cell(" ") if dot == _GAP else cell("·", "bright_black")


def _halves(patch: list[float]) -> Cell:
    bits = _bits(patch, (0, 1))
    if patch[0] == _GAP:
        return cell(" ")
    return cell("·▀▄█"[bits], "bright_green" if bits else "bright_black", ascii=" ',|"[bits])


def _quarters(patch: list[float]) -> Cell:
    return cell(_QUADRANTS[_bits(patch, (0, 1, 2, 3))], "bright_green", ascii=" ")


def _braille(patch: list[float]) -> Cell:
    return cell(chr(0x2800 + _bits(patch, _BRAILLE_BITS)), "bright_green", ascii=" ")


def _bits(patch: list[float], positions: tuple[int, ...]) -> int:
    return sum(1 << bit for dot, bit in zip(patch, positions, strict=True) if dot > _GLOW)


ROUND = LedStyle(1, 1, 2, _round)
HALVES = LedStyle(1, 2, 1, _halves)
QUARTERS = LedStyle(2, 2, 1, _quarters)
BRAILLE = LedStyle(2, 4, 1, _braille)
