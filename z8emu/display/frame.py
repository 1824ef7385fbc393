"""What a program draws into."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from z8emu.display.cells import BLANK, Cell, cell

# Cells by place, where a place is y * STRIDE + x. A fixed stride lets one picture serve frames
# of any size. At over twice the widest frame, a difference of places gives both distances.
STRIDE = 1024
LARGEST = 500, 200
Size = tuple[int, int]
Picture = Mapping[int, Cell]
_NOTHING: Picture = {}


class Frame:
    """A grid of cells, with (0, 0) at the top left. What falls outside it is clipped.

    Every frame starts empty. To avoid drawing the same walls for each one, draw them once,
    `freeze` them, and set the result as the `backdrop` of later frames.
    """

    __slots__ = ("backdrop", "cells", "height", "width")

    def __init__(self, width: int, height: int, backdrop: Picture = _NOTHING) -> None:
        self.width, self.height, self.backdrop = width, height, backdrop
        self.cells: dict[int, Cell] = {}

    def put(self, x: int, y: int, content: Cell | str) -> None:
        if 0 <= x < self.width and 0 <= y < self.height:
            self.cells[int(y) * STRIDE + int(x)] = _as_cell(content)

    def scatter(self, points: Iterable[tuple[int, int]], content: Cell | str) -> None:
        """Put one cell at many (x, y) points. Quicker than a loop over `put`."""
        cells, width, height = self.cells, self.width, self.height
        content = _as_cell(content)
        for x, y in points:
            if 0 <= x < width and 0 <= y < height:
                cells[int(y) * STRIDE + int(x)] = content

    def fill(self, x: int, y: int, width: int, height: int, content: Cell | str) -> None:
        cells, left, right = self.cells, max(x, 0), min(x + width, self.width)
        content = _as_cell(content)
        for row in range(max(y, 0) * STRIDE, min(y + height, self.height) * STRIDE, STRIDE):
            for place in range(row + left, row + right):
                cells[place] = content

    def stamp(self, picture: Picture) -> None:
        """Draw a frozen frame of the same size over this one."""
        self.cells.update(picture)

    def text(self, x: int, y: int, text: str, style: str = "") -> None:
        """Write one line, in a style such as "bold yellow on blue"."""
        x, y, text = int(x), int(y), str(text)
        if 0 <= y < self.height and x < self.width:
            self.cells.update(_line(max(x, 0), y, text[max(-x, 0) : self.width - x], style))

    def centre(self, y: int, text: str, style: str = "") -> None:
        self.text((self.width - len(str(text))) // 2, y, text, style)

    def box(self, x: int, y: int, width: int, height: int, style: str = "") -> None:
        """Draw a border and blank what is inside it."""
        inside = width - 2
        self.text(x, y, f"╭{'─' * inside}╮", style)
        for row in range(y + 1, y + height - 1):
            self.text(x, row, f"│{' ' * inside}│", style)
        self.text(x, y + height - 1, f"╰{'─' * inside}╯", style)

    def at(self, x: int, y: int) -> Cell:
        place = y * STRIDE + x
        return self.cells.get(place) or self.backdrop.get(place, BLANK)

    def freeze(self) -> Picture:
        """Everything drawn so far, backdrop included, for use as another frame's backdrop."""
        return {**self.backdrop, **self.cells}

    def __str__(self) -> str:
        """The frame as an ASCII terminal shows it."""
        rows = (
            "".join(self.at(x, y).ascii.char for x in range(self.width)).rstrip()
            for y in range(self.height)
        )
        return "\n".join(rows).rstrip("\n")


def _as_cell(content: Cell | str) -> Cell:
    return content if isinstance(content, Cell) else cell(content)


@lru_cache(maxsize=1024)
def _line(x: int, y: int, text: str, style: str) -> Picture:
    return {place: cell(char, style) for place, char in enumerate(text, y * STRIDE + x)}
