"""The cells of a screen and what each control function does to them: pyte's model, mended.

Added to pyte: scrolling up and down, REP, the alternate screen, a count of bells, and erasing in
the current background colour alone. The cursor has one saved slot, as on a VT100. Drawing and
scrolling are rewritten for speed.
"""

import re
from functools import lru_cache
from typing import Any

import pyte
from pyte import charsets, modes
from pyte.screens import Char

BLANK = Char(" ")
LONGEST_CELL = 8  # characters: a letter and its accents

# Latin letters, arrows, lines, blocks and braille all take one cell, so need no width look-up.
_NARROW = re.compile("[ -~\xa0-\u02ff\u2190-\u21ff\u2500-\u25fc\u2800-\u28ff]+").fullmatch
_ALTERNATE_SCREENS = {47, 1047, 1049}
# Origin, wrap and cursor. The rest would resize or repaint the grid behind its owner's back.
_PRIVATE_MODES = {6, 7, 25}


class Row(dict[int, Char]):
    """The cells of one line, by column. A column that is absent reads as a blank."""

    __slots__ = ()

    def __missing__(self, column: int) -> Char:
        return BLANK

    def __deepcopy__(self, memo: object) -> "Row":
        return Row(self)


class _Pen(dict[str, Char]):
    """The cell for each character in one style, made once."""

    def __init__(self, style: Char) -> None:
        self.style = style

    def __missing__(self, char: str) -> Char:
        self[char] = cell = self.style._replace(data=char)
        return cell

    def __reduce__(self) -> tuple[Any, ...]:
        return _pen, (self.style,)


@lru_cache(maxsize=512)
def _pen(style: Char) -> _Pen:
    return _Pen(style)


@lru_cache(maxsize=4096)
def _restyled(style: Char, codes: tuple[int, ...]) -> _Pen:
    scratch = pyte.Screen(1, 1)
    scratch.cursor.attrs = style
    scratch.select_graphic_rendition(*codes)
    style = scratch.cursor.attrs
    return _pen(style._replace(bg=style.bg.replace("bfight", "bright")))  # a slip in pyte's table


class Grid(pyte.Screen):
    buffer: list[Row]  # type: ignore[assignment]

    def __init__(self, columns: int, lines: int) -> None:
        self.bells = 0
        super().__init__(columns, lines)

    def reset(self) -> None:
        super().reset()
        self.buffer = [Row() for _ in range(self.lines)]
        self.savepoints.clear()
        self._main_screen: list[Row] | None = None
        self._pen = _pen(BLANK)
        self._last_drawn = ""
        self._choose_drawing()

    def _choose_drawing(self) -> None:
        """Note whether text can go straight into cells, with no mapping and no shifting."""
        charset = self.g1_charset if self.charset else self.g0_charset
        self._direct = charset == charsets.LAT1_MAP and modes.IRM not in self.mode

    def draw(self, data: str) -> None:
        cursor = self.cursor
        x = cursor.x
        end = x + len(data)
        self._last_drawn = data
        if not (self._direct and (data.isascii() or _NARROW(data))):
            for char in data:
                if len(self._cell_before().data) < LONGEST_CELL or pyte.screens.wcwidth(char):
                    super().draw(char)
        elif end > self.columns:
            self._draw_wrapped(data)
        else:
            row, pen = self.buffer[cursor.y], self._pen
            for char in data:
                row[x] = pen[char]
                x += 1
            cursor.x = end
            self.dirty.add(cursor.y)

    def _cell_before(self) -> Char:
        x, y = self.cursor.x, self.cursor.y
        return self.buffer[y][x - 1] if x else self.buffer[y - 1][self.columns - 1]

    def _draw_wrapped(self, data: str) -> None:
        cursor, start = self.cursor, 0
        while start < len(data):
            if cursor.x == self.columns:
                if modes.DECAWM in self.mode:
                    self.next_line()
                else:
                    cursor.x, start = cursor.x - 1, len(data) - 1
            end = start + self.columns - cursor.x
            self.draw(data[start:end])
            start = end

    def repeat(self, count: int = 0) -> None:
        if self._last_drawn:
            self.draw(self._last_drawn[-1] * min(count or 1, self.columns))

    def bell(self, *args: Any) -> None:
        self.bells += 1

    def select_graphic_rendition(self, *attrs: int) -> None:
        self._pen = pen = _restyled(self.cursor.attrs, attrs)
        self.cursor.attrs = pen.style

    def cursor_position(self, line: int | None = None, column: int | None = None) -> None:
        if line and column and line <= self.lines and column <= self.columns and not self.margins:
            self.cursor.x, self.cursor.y = column - 1, line - 1
        else:
            super().cursor_position(line, column)

    def cursor_to_line(self, line: int | None = None) -> None:
        self.cursor_position(line, self.cursor.x + 1)

    def save_cursor(self) -> None:
        self.savepoints.clear()
        super().save_cursor()

    def restore_cursor(self) -> None:
        hidden = self.cursor.hidden
        super().restore_cursor()
        self.cursor.hidden = hidden
        self.save_cursor()
        self._pen = _pen(self.cursor.attrs)
        self._choose_drawing()

    def use_charset(self, slot: int) -> None:
        self.charset = slot
        self._choose_drawing()

    def define_charset(self, code: str, mode: str) -> None:
        super().define_charset("0" if code == "0" else "B", mode)
        self._choose_drawing()

    def switch_modes(self, on: bool, private: bool, *numbers: int) -> None:
        switch = self.set_mode if on else self.reset_mode
        for number in numbers:
            if private and number in _ALTERNATE_SCREENS:
                self._switch_screen(on)
            elif number in (_PRIVATE_MODES if private else (modes.IRM, modes.LNM)):
                switch(number, private=private)
        self._choose_drawing()

    def _switch_screen(self, alternate: bool) -> None:
        if alternate and self._main_screen is None:
            self.save_cursor()
            self._main_screen, self.buffer = self.buffer, [Row() for _ in self.buffer]
        elif not alternate and self._main_screen is not None:
            self.buffer = self._main_screen
            self._main_screen = None
            self.restore_cursor()
        self.dirty.update(range(self.lines))

    def _erase(self, y: int, start: int, end: int) -> None:
        row, end = self.buffer[y], min(end, self.columns)
        background = self.cursor.attrs.bg
        if background != "default":
            row.update(dict.fromkeys(range(start, end), BLANK._replace(bg=background)))
        elif end - start == self.columns:
            row.clear()
        else:
            for x in [x for x in row if start <= x < end]:
                del row[x]
        self.dirty.add(y)

    def erase_characters(self, count: int | None = None) -> None:
        self._erase(self.cursor.y, self.cursor.x, self.cursor.x + (count or 1))

    def erase_in_line(self, how: int = 0, private: bool = False) -> None:
        if how <= 2:
            x = self.cursor.x
            self._erase(self.cursor.y, x if how == 0 else 0, x + 1 if how == 1 else self.columns)

    def erase_in_display(self, how: int = 0, *args: Any, **kwargs: Any) -> None:
        if how <= 2:
            y = self.cursor.y
            for line in range(y + 1 if how == 0 else 0, y if how == 1 else self.lines):
                self._erase(line, 0, self.columns)
            self.erase_in_line(how)

    def _region(self) -> tuple[int, int]:
        return self.margins or (0, self.lines - 1)

    def _scroll(self, top: int, count: int) -> None:
        """Move the lines from `top` to the bottom margin up by `count`, or down if negative."""
        first, bottom = self._region()
        if first <= top <= bottom:
            leaves, enters = (top, bottom) if count > 0 else (bottom, top)
            for _ in range(min(abs(count), bottom - top + 1)):
                self.buffer.insert(enters, self.buffer.pop(leaves))
                self._erase(enters, 0, self.columns)
            self.dirty.update(range(top, bottom + 1))

    def scroll_up(self, count: int = 0) -> None:
        self._scroll(self._region()[0], count or 1)

    def scroll_down(self, count: int = 0) -> None:
        self._scroll(self._region()[0], -(count or 1))

    def index(self) -> None:
        if self.cursor.y == self._region()[1]:
            self.scroll_up()
        elif self.cursor.y < self.lines - 1:
            self.cursor.y += 1

    def reverse_index(self) -> None:
        if self.cursor.y == self._region()[0]:
            self.scroll_down()
        elif self.cursor.y:
            self.cursor.y -= 1

    def next_line(self) -> None:
        self.cursor.x = 0
        self.index()

    def insert_lines(self, count: int | None = None) -> None:
        self._scroll(self.cursor.y, -(count or 1))
        self.cursor.x = 0

    def delete_lines(self, count: int | None = None) -> None:
        self._scroll(self.cursor.y, count or 1)
        self.cursor.x = 0
