"""Turns what a terminal has into the next frame, in few bytes.

Changed cells are gathered into strokes: neighbours that one pen can write. Most of a frame's
bytes are the moves and style changes between strokes, so the order of the strokes is what gets
optimised. The renderer keeps only the last frame, so frames may be skipped freely.
"""

from collections.abc import Iterable

from z8emu.display.cells import BLANK, Cell
from z8emu.display.frame import STRIDE, Frame, Picture
from z8emu.display.pens import PLAIN, SPACE, pens_for
from z8emu.display.sequences import CLEAR_LINE, CLEAR_SCREEN, START, UNKNOWN, move
from z8emu.display.style import Look

# Where it starts, its pen, its bytes, and where it leaves the cursor.
Stroke = tuple[int, int, bytes, int]
# The bytes to send, and the cursor and pen that they leave.
Plan = tuple[bytes, int, int]

# Writing this many unchanged cells again is no dearer than moving past them.
_BRIDGE = 4
# Choosing the nearest stroke each time is quadratic, so it is kept for small frames.
_FEW_STROKES = 8
# With this many changes it may be cheaper to clear the screen and start again.
_MANY_CHANGES = 150


class Renderer:
    def __init__(self, look: Look) -> None:
        self._pens = pens_for(look)
        self._shown: Frame | None = None
        self._cursor, self._pen = UNKNOWN, PLAIN

    def forget(self) -> None:
        """Assume nothing about the terminal: the next frame is sent whole."""
        self._shown = None

    def render(self, frame: Frame) -> bytes:
        """The frame must not be drawn on afterwards."""
        shown, self._shown = self._shown, frame
        if shown is None or shown.width != frame.width or shown.height != frame.height:
            plan = self._afresh(frame, START)
        else:
            changes = self._changes(shown, frame)
            if not changes:
                return b""
            plan = self._arrange(self._strokes(frame, changes), self._cursor, self._pen)
            if len(changes) > _MANY_CHANGES:
                plain, _ = self._pens.change[self._pen, PLAIN]
                plan = min(plan, self._afresh(frame, plain), key=_size)
        data, self._cursor, self._pen = plan
        return data

    def _afresh(self, frame: Frame, prefix: bytes) -> Plan:
        changes = self._changes(Frame(frame.width, frame.height), frame)
        data, cursor, pen = self._arrange(self._strokes(frame, changes), UNKNOWN, PLAIN)
        return prefix + CLEAR_SCREEN + data, cursor, pen

    def _changes(self, old: Frame, new: Frame) -> list[tuple[int, bytes, int]]:
        """The place, bytes and pen of each cell that looks different, in reading order."""
        was, now, was_behind, now_behind = old.cells, new.cells, old.backdrop, new.backdrop
        suspects = _differences(was, now)
        if was_behind is not now_behind:
            suspects.update(
                place
                for place in _differences(was_behind, now_behind)
                if place % STRIDE < new.width and place // STRIDE < new.height
            )
        ink, changes = self._pens.ink, []
        for place in sorted(suspects):
            data, pen = after = ink[now.get(place) or now_behind.get(place, BLANK)]
            if after != ink[was.get(place) or was_behind.get(place, BLANK)]:
                changes.append((place, data, pen))
        return changes

    def _strokes(self, frame: Frame, changes: list[tuple[int, bytes, int]]) -> list[Stroke]:
        strokes: list[Stroke] = []
        start, held, text, end = UNKNOWN, SPACE, b"", UNKNOWN
        for place, data, pen in changes:
            gap = place - end
            if gap <= _BRIDGE:
                if not gap and pen == held:
                    text, end = text + data, end + 1
                    continue
                if joined := self._join(frame, held, end, place):
                    held, text, end = joined[0], text + joined[1], place + 1
                    continue
            if text:
                strokes.append(self._finish(frame, start, held, text, end))
            start, held, text, end = place, pen, data, place + 1
        if text:
            strokes.append(self._finish(frame, start, held, text, end))
        return strokes

    def _join(self, frame: Frame, held: int, first: int, last: int) -> tuple[int, bytes] | None:
        """The pen and bytes that extend a stroke over these places, if one pen can do it."""
        ink, change, text = self._pens.ink, self._pens.change, b""
        for place in range(first, last + 1):
            if len(text) > _BRIDGE:
                return None
            data, pen = ink[frame.cells.get(place) or frame.backdrop.get(place, BLANK)]
            if pen != held:
                if SPACE not in (pen, held):
                    return None
                held = max(pen, held)
                if change[held, SPACE][0]:
                    return None
            text += data
        return held, text

    def _finish(self, frame: Frame, start: int, pen: int, text: bytes, end: int) -> Stroke:
        if pen == SPACE and len(text) > len(CLEAR_LINE):
            y, x = divmod(end, STRIDE)
            rest: Iterable[Cell] = (frame.at(column, y) for column in range(x, frame.width))
            if all(self._pens.ink[cell][1] == SPACE for cell in rest):
                return start, pen, CLEAR_LINE, start
        # Terminals disagree on where the cursor is after the last column.
        return start, pen, text, UNKNOWN if end % STRIDE == frame.width else end

    def _arrange(self, strokes: list[Stroke], cursor: int, pen: int) -> Plan:
        if len(strokes) <= _FEW_STROKES:
            return self._nearest_first(strokes, cursor, pen)
        # Pen numbers depend on what other boards drew first, so they must not decide the order.
        by_pen: dict[int, list[Stroke]] = {}
        for stroke in strokes:
            by_pen.setdefault(stroke[1], []).append(stroke)
        grouped = [stroke for group in by_pen.values() for stroke in group]
        return min(
            self._in_order(strokes, cursor, pen), self._in_order(grouped, cursor, pen), key=_size
        )

    def _in_order(self, strokes: list[Stroke], cursor: int, pen: int) -> Plan:
        change, parts = self._pens.change, list[bytes]()
        for start, needed, text, end in strokes:
            restyle, pen = change[pen, needed]
            parts += (move(cursor, start), restyle, text)
            cursor = end
        return b"".join(parts), cursor, pen

    def _nearest_first(self, strokes: list[Stroke], cursor: int, pen: int) -> Plan:
        change, data = self._pens.change, b""
        while strokes:
            least = STRIDE
            for stroke in strokes:
                restyle, next_pen = change[pen, stroke[1]]
                if len(restyle) < least:
                    approach = move(cursor, stroke[0]) + restyle
                    if len(approach) < least:
                        least, best = len(approach), (stroke, approach, next_pen)
            stroke, approach, pen = best
            strokes.remove(stroke)
            data += approach + stroke[2]
            cursor = stroke[3]
        return data, cursor, pen


def _differences(old: Picture, new: Picture) -> set[int]:
    return {place for place, _ in old.items() ^ new.items()}


def _size(plan: Plan) -> int:
    return len(plan[0])
