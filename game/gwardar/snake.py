"""The snake's rules: how it moves, grows, drops food and dies."""

from copy import copy
from enum import Enum
from itertools import starmap

from game.field.ball import Ball
from game.field.grid import STRIKER_ROW, VOID_ROW, Block, Heading, block_at
from game.field.striker import NO_STRIKER, Striker

HISTORY = 50
GROWTH = 2
# The newest positions, which cannot be hit. No fewer survive every bounce off a flat wall.
NECK = 8
# Beside a wall the striker has no room to aim, and a good catch would often kill. So a snake
# leaves the striker on a heading that is clear for this many steps, if there is one.
CLEARANCE = 12


class Outcome(Enum):
    MOVED = "Moved"
    ATE = "Ate"
    FELL = "Fell into the void"
    BIT = "Bit itself"


class Snake:
    def __init__(self, head: Ball, length: int) -> None:
        self.head, self.length = head, length
        #: Fine positions, newest first.
        self.history = [(head.x, head.y)]
        self._blocks = [head.block]
        #: The block that it last entered, or died trying to.
        self.target = head.block

    def __copy__(self) -> "Snake":
        twin = Snake(copy(self.head), self.length)
        twin.history, twin._blocks = self.history[:], self._blocks[:]
        return twin

    @property
    def body(self) -> list[Block]:
        """Its blocks, head first."""
        return self._blocks[: self.length]

    def step(self, striker: Striker, food: list[Block]) -> Outcome:
        head = self.head
        incoming = head.dx, head.dy
        target = head.look(striker)
        if head.returned:
            clear = filter(self._is_clear, striker.rebounds(head.x, head.y, incoming))
            head.dx, head.dy = next(clear, (head.dx, head.dy))
            target = block_at(head.x + head.dx, head.y + head.dy)
        self.target = target
        eats = target in food
        if target[1] >= VOID_ROW:
            return Outcome.FELL
        # The tail leaves its block in this same step, unless the snake is about to grow.
        if self._runs_into(self._blocks[NECK : self.length - (not eats)]):
            return Outcome.BIT
        head.move()
        self.history.insert(0, (head.x, head.y))
        self._blocks.insert(0, target)
        del self.history[HISTORY:], self._blocks[HISTORY:]
        if not eats:
            return Outcome.MOVED
        self.length = min(self.length + GROWTH, HISTORY)
        food.remove(target)
        return Outcome.ATE

    def place_for_food(self, food: list[Block]) -> Block | None:
        """The oldest position in the history where food may lie."""
        for block in starmap(block_at, reversed(self.history)):
            if block[1] < STRIKER_ROW and block not in food and block != self.target:
                return block
        return None

    def _is_clear(self, heading: Heading) -> bool:
        twin = copy(self)
        twin.head.dx, twin.head.dy = heading
        return all(twin.step(NO_STRIKER, []) is Outcome.MOVED for _ in range(CLEARANCE))

    def _runs_into(self, body: list[Block]) -> bool:
        if self.target in body:
            return True
        (column, row), (to_column, to_row) = self._blocks[0], self.target
        # A diagonal step passes between these two blocks.
        return (column, to_row) in body and (to_column, row) in body
