"""The striker, and the angle at which things leave it."""

from collections.abc import Iterator
from dataclasses import dataclass

from game.field.grid import (
    COLUMNS,
    FINE,
    LEFT,
    RIGHT,
    STRIKER_ROW,
    Heading,
    block_at,
    scaled,
)

TOP_SPEED = 2
# A hit aims at a point this far above the striker and up to _REACH to one side. The ends of the
# striker therefore send things off at (10, 4), and nothing leaves horizontally.
_LIFT, _REACH = 20, 50
# Headings that differ by less than this stay in each other's blocks long enough to kill a snake.
_APART = 5
_CORRECTIONS = sorted(range(-2 * _REACH, 2 * _REACH + 1), key=abs)


@dataclass
class Striker:
    width: int
    #: The column of its middle block. Widths are odd.
    centre: int = LEFT + COLUMNS // 2

    @property
    def left(self) -> int:
        return self.centre - self.width // 2

    def covers(self, column: int) -> bool:
        return abs(column - self.centre) * 2 < self.width

    def slide(self, by: int) -> None:
        half = self.width // 2
        self.centre = min(max(self.centre + by, LEFT + half), RIGHT - half)

    def resize(self, width: int) -> None:
        self.width = width
        self.slide(0)

    def rebounds(self, x: int, y: int, incoming: Heading) -> Iterator[Heading]:
        """Headings for something at (x, y), nearest to the player's aim first.

        The further from the middle it lands, the shallower the aim. None is vertical, into a wall
        or back the way it came, since each of those would send a snake down its own body.
        """
        middle = (self.centre - LEFT) * FINE + FINE // 2
        aim = (x + incoming[0] - middle) * 2 * _REACH // (self.width * FINE)
        # What is caught from the side must climb out of the striker's row in one step.
        reach = _LIFT if block_at(x, y)[1] == STRIKER_ROW else _REACH
        for correction in _CORRECTIONS:
            dx, dy = scaled(min(max(aim + correction, -reach), reach), -_LIFT)
            retraces = max(abs(dx + incoming[0]), abs(dy + incoming[1])) < _APART
            if dx and not retraces and 0 <= x + dx < COLUMNS * FINE:
                yield dx, dy


NO_STRIKER = Striker(width=0)
