"""What a terminal shows after it has received some bytes.

pyte's own parser is a generator, which can be neither copied nor hurried, and it raises on odd
parameters. This one splits the input with a regular expression and remembers what each distinct
sequence means.
"""

import codecs
import re
from collections.abc import Callable, Mapping
from functools import lru_cache

import pyte
from pyte.screens import Char

from terminal_client.grid import Grid

LONGEST_SEQUENCE = 256
_LARGEST_PARAMETER = 9999

_CSI = r"\x1b\[[\x00-\x17\x19\x1c-?\x7f]*+"  # control characters may interrupt it
_STRING = r"\x1b[\]PX^_][^\x07\x18\x1a\x1b]*+"  # the ESC \ that may end it is a sequence itself
_ESCAPE = r"\x1b[ -/]*+"
_CONTROLS = r"\x00-\x1f\x7f-\x9f"
# Each piece is one control function and the text after it. Either may be empty.
_PIECES = re.compile(
    rf"({_CSI}[@-~]?|{_STRING}\x07?|{_ESCAPE}[0-~]?|[{_CONTROLS}]|)([^{_CONTROLS}]*)"
).findall
_UNFINISHED = re.compile(f"{_CSI}|{_STRING}|{_ESCAPE}").fullmatch
_CSI_PARTS = re.compile(r"(\??)([0-9:;]*)([@-~])").fullmatch

_Step = tuple[Callable[..., None], tuple[object, ...]]

_FIXED: dict[str, _Step] = {
    **{char: (getattr(Grid, name), ()) for char, name in pyte.Stream.basic.items()},
    **{"\x1b" + char: (getattr(Grid, name), ()) for char, name in pyte.Stream.escape.items()},
    "\x0e": (Grid.use_charset, (1,)),
    "\x0f": (Grid.use_charset, (0,)),
    "\x1bE": (Grid.next_line, ()),
    "\x1b[s": (Grid.save_cursor, ()),
    "\x1b[u": (Grid.restore_cursor, ()),
}
_CSI_METHODS = {
    **{final: name for final, name in pyte.Stream.csi.items() if not name.startswith("report")},
    "S": "scroll_up",
    "T": "scroll_down",
    "b": "repeat",
    "`": "cursor_to_column",
}
_PARAMETER_COUNTS = {"H": 2, "f": 2, "r": 2, "m": LONGEST_SEQUENCE}


def _numbers(parameters: str) -> list[int]:
    numbers = []
    for parameter in parameters.split(";"):
        parts = [min(int(part or 0), _LARGEST_PARAMETER) for part in parameter.split(":")]
        if len(parts) == 6:
            del parts[2]  # the colour space in 38:2::r:g:b
        numbers += parts if parts[0] in (38, 48) else parts[:1]
    return numbers


@lru_cache(maxsize=16384)
def _meaning(control: str) -> _Step:
    """The method of the grid that a control function calls, and its arguments."""
    if control in _FIXED:
        return _FIXED[control]
    if len(control) == 3 and control[1] in "()":
        return Grid.define_charset, (control[2], control[1])
    if control.startswith("\x1b[") and len(control) <= LONGEST_SEQUENCE:
        body = control[2:]
        if not body.isprintable():
            inside = [char for char in body if not char.isprintable()]
            return _each, (*inside, "\x1b[" + "".join(filter(str.isprintable, body)))
        if parts := _CSI_PARTS(body):
            private, parameters, final = parts.groups()
            numbers = _numbers(parameters)
            if final in "hl":
                return Grid.switch_modes, (final == "h", bool(private), *numbers)
            if final in _CSI_METHODS and not private:
                count = _PARAMETER_COUNTS.get(final, 1)
                if final == "r":  # an absent bottom margin is the last line
                    numbers = [numbers[0], [*numbers, 0][1] or _LARGEST_PARAMETER]
                return getattr(Grid, _CSI_METHODS[final]), tuple(numbers[:count])
    return _each, ()


def _each(grid: Grid, *controls: str) -> None:
    for control in controls:
        method, arguments = _meaning(control)
        method(grid, *arguments)


class Screen:
    """A terminal with no window. No input makes it raise, and `copy.deepcopy` works at any time."""

    def __init__(self, columns: int = 80, rows: int = 24, encoding: str = "utf-8") -> None:
        self.columns = columns
        self.rows = rows
        self._grid = Grid(columns, rows)
        self._decoder = codecs.getincrementaldecoder(encoding)("replace")
        self._unfinished = ""
        self._lines = [""] * rows
        self._text = ""
        # Changed rows are wanted by two readers, `text` and `take_dirty`, each in its own time.
        self._stale: set[int] = set()
        self._untaken: set[int] = set()

    def feed(self, data: bytes) -> None:
        text = self._unfinished + self._decoder.decode(data)
        start = text.rfind("\x1b")
        if start >= 0 and _UNFINISHED(text, start):
            # An overlong sequence is ignored, so only its beginning need be kept.
            self._unfinished = text[start : start + LONGEST_SEQUENCE + 1]
            text = text[:start]
        else:
            self._unfinished = ""
        grid = self._grid
        draw = grid.draw
        for control, run in _PIECES(text):
            if control:
                method, arguments = _meaning(control[: LONGEST_SEQUENCE + 1])
                method(grid, *arguments)
            if run:
                draw(run)

    @property
    def text(self) -> str:
        """The lines joined by newlines, without trailing blanks or trailing empty lines."""
        self._collect_changes()
        if self._stale:
            for y in self._stale:
                cells = [" "] * (self.columns + 1)
                for x, cell in self._grid.buffer[y].items():
                    cells[x] = cell[0]
                self._lines[y] = "".join(cells[:-1]).rstrip(" ")
            self._stale.clear()
            self._text = "\n".join(self._lines).rstrip("\n")
        return self._text

    def matches(self, wanted: str | re.Pattern[str]) -> bool:
        """Whether the screen shows a string, taken literally, or a compiled pattern."""
        return wanted in self.text if isinstance(wanted, str) else bool(wanted.search(self.text))

    def row(self, y: int) -> Mapping[int, Char]:
        """A line's cells by column. Any column can be read; iteration skips default blanks."""
        return self._grid.buffer[y]

    def take_dirty(self) -> set[int]:
        """The rows that may have changed since the last call."""
        self._collect_changes()
        changed, self._untaken = self._untaken, set()
        return changed

    def _collect_changes(self) -> None:
        if dirty := self._grid.dirty:
            self._stale |= dirty
            self._untaken |= dirty
            dirty.clear()

    @property
    def cursor(self) -> tuple[int, int]:
        """Column and row, from 0."""
        return min(self._grid.cursor.x, self.columns - 1), self._grid.cursor.y

    @property
    def cursor_visible(self) -> bool:
        return not self._grid.cursor.hidden

    @property
    def bells(self) -> int:
        """How many times the bell has rung."""
        return self._grid.bells
