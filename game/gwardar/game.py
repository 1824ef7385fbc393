"""Gwardar's rounds, score and look."""

from copy import copy

from game.field.grid import LEFT, RIGHT, STRIKER_ROW, TOP, Block
from game.field.pilot import StrikerPilot
from game.field.rally import MAX_LIVES, Phase, Rally
from game.field.striker import NO_STRIKER, Striker
from game.gwardar.snake import HISTORY, Outcome, Snake
from game.shell.game import Difficulty, Pilot, Poster
from z8emu import Devices, Frame, cell

FIRST_LENGTH, EXTRA_LIFE_AT = 4, 30
_SPEED_UP, _TOP_RATE = 1.15, 40
# In ASCII, head and body share a style, so that a step on a slow line needs no change of colour.
_HEAD = cell("◉", "bold bright_yellow", cell("@", "bold green"))
_BODY = cell("●", "bright_green", cell("o", "bold green"))
_DEAD = cell("●", "red", "o")
_FOOD = cell("◆", "bright_red", cell("*", "bold red"))


class GwardarGame(Rally):
    snake: Snake
    poster = Poster(
        "GWARDAR",
        "green",
        (
            "Bounce the snake onto food until it is 50 long.",
            "Keep it out of the void, and off itself.",
        ),
        (
            "      ooo              *  ",
            "    oo   oo         O     ",
            "oooo       oo     oo     *",
            "     *       ooooo        ",
        ),
        {"o": _BODY, "O": cell("◉", "bold bright_yellow", cell("O", "bold green")), "*": _FOOD},
    )

    def __init__(self, board: Devices, difficulty: Difficulty) -> None:
        super().__init__(board, difficulty)
        self.round, self.rate = 1, (12, 15, 19)[difficulty]
        # Food eaten since the snake last touched the striker.
        self._streak = 0
        self._lay_table()
        self.line_up()

    def next_round(self) -> None:
        self.round += 1
        self.rate = min(self.rate * _SPEED_UP, _TOP_RATE)
        self._lay_table()

    def carry(self) -> None:
        super().carry()
        self.snake, self._streak = Snake(self.ball, self.snake.length), 0

    def fly(self) -> None:
        outcome = self.snake.step(self.striker, self.food)
        if self.ball.returned:
            self._streak = 0
        if outcome is Outcome.ATE:
            self._feed()
        elif outcome is not Outcome.MOVED:
            self.lose(outcome.value, self.snake.target)

    def gauges(self) -> tuple[tuple[str, str], tuple[str, str]]:
        return ("LENGTH", f"{self.snake.length}/{HISTORY}"), ("ROUND", str(self.round))

    def draw_scenery(self, frame: Frame) -> None:
        frame.scatter(self.food, _FOOD)

    def draw_pieces(self, frame: Frame) -> None:
        body = self.snake.body
        if self.phase is Phase.LOST:
            frame.scatter(body, _DEAD)
        else:
            frame.scatter(body, _BODY)
            frame.put(*body[0], _HEAD)

    def pilot(self) -> Pilot:
        return _SnakeCharmer(self)

    def _lay_table(self) -> None:
        self.snake = Snake(self.ball, FIRST_LENGTH)
        self.food: list[Block] = []
        while len(self.food) < (10, 8, 6)[self.difficulty]:
            self.food.append(self._free_block())

    def _free_block(self) -> Block:
        between = self.board.random.randint
        while True:
            block = between(LEFT + 2, RIGHT - 2), between(TOP + 1, STRIKER_ROW - 5)
            if block not in self.food and block not in self.snake.body:
                return block

    def _feed(self) -> None:
        self._streak += 1
        self.award(10 * self.round * self._streak)
        if self.snake.length == HISTORY:
            self.win(f"Round {self.round} won", 500 * self.round)
            return
        self.food.append(self.snake.place_for_food(self.food) or self._free_block())
        if self.snake.length == EXTRA_LIFE_AT:
            self.lives = min(self.lives + 1, MAX_LIVES)
            self.board.marquee.scroll("EXTRA LIFE")
        elif self._streak > 1:
            self.board.marquee.scroll(f"x{self._streak}")
        self.restage()


class _SnakeCharmer(StrikerPilot[GwardarGame]):
    def worth(self, striker: Striker) -> float:
        """The food eaten on the next flight, if the snake survives it."""
        snake, food = copy(self.game.snake), self.game.food[:]
        while snake.length < HISTORY and snake.target[1] < STRIKER_ROW:
            if snake.step(striker, food) is Outcome.BIT:
                return -HISTORY
            if snake.head.returned:
                striker = NO_STRIKER
        # Coming down beside a wall leaves few safe ways back up.
        room = min(snake.target[0] - LEFT, RIGHT - snake.target[0])
        cramped = room < snake.length / 3 and snake.length < HISTORY
        return snake.length - 5 * cramped
