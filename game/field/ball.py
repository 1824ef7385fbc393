"""Motion on the fine grid. A ball is also the head of a snake."""

from collections.abc import Callable
from dataclasses import dataclass

from game.field.grid import FINE, LEFT, RIGHT, STRIKER_ROW, TOP, Block, block_at
from game.field.striker import Striker

# Given a ball and its target, turns the ball if something is in the way, and says whether it did.
Obstacles = Callable[["Ball", Block], bool]

# Between bricks every mirror image of a heading can be barred. After a few turns these are tried
# instead: they lead to all eight neighbours, and the ball came from one of those.
_WAYS_OUT = [
    (across * dx, down * dy)
    for dx, dy in ((FINE, 3), (3, FINE), (FINE, FINE))
    for across in (1, -1)
    for down in (1, -1)
]
_TRIES = [None] * 5 + _WAYS_OUT


@dataclass(slots=True)
class Ball:
    x: int
    y: int
    dx: int = 0
    dy: int = 0
    #: Whether the last `look` met the striker.
    returned: bool = False

    @property
    def block(self) -> Block:
        return block_at(self.x, self.y)

    def look(self, striker: Striker, obstacles: Obstacles | None = None) -> Block:
        """Turn until the block ahead is not a wall, the striker or an obstacle, and return it."""
        incoming, self.returned = (self.dx, self.dy), False
        for way_out in _TRIES:
            if way_out:
                self.dx, self.dy = way_out
            column, row = target = block_at(self.x + self.dx, self.y + self.dy)
            if not LEFT <= column <= RIGHT:
                self.dx = -self.dx
            elif row < TOP:
                self.dy = -self.dy
            elif row == STRIKER_ROW and striker.covers(column):
                self.dx, self.dy = next(striker.rebounds(self.x, self.y, incoming))
                self.returned = True
            elif not (obstacles and obstacles(self, target)):
                return target
        raise AssertionError(f"{self} is walled in")

    def move(self) -> None:
        self.x += self.dx
        self.y += self.dy
