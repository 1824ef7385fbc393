"""What the three striker games have in common: serving, lives, and the look of the field."""

from abc import abstractmethod
from enum import Enum, auto
from functools import cache

from game.field.ball import Ball
from game.field.grid import LEFT, RIGHT, STRIKER_ROW, TOP, VOID_ROW, Block, centre_of, scaled
from game.field.striker import TOP_SPEED, Striker
from game.shell.game import Difficulty, Game
from game.shell.lettering import blank_screen, notice
from z8emu import Devices, Frame, Picture, cell

LIVES, MAX_LIVES = 3, 9
_INTERLUDE_SECONDS = 1.5
BALL = cell("●", "bright_yellow", cell("@", "bold yellow"))
STRIKER = cell("▀", "bright_cyan", cell("=", "bold cyan"))
_WRECK = cell("X", "bold white on red")


class Phase(Enum):
    SERVING = auto()
    FLYING = auto()
    LOST = auto()
    WON = auto()


class Rally(Game):
    """A subclass sets up its own state, then calls `line_up`."""

    phase: Phase
    striker_cell = STRIKER

    def __init__(self, board: Devices, difficulty: Difficulty) -> None:
        super().__init__(board, difficulty)
        self.striker = Striker((13, 11, 9)[difficulty])
        self.lives = LIVES
        #: The ball that is served, and that the player most needs to watch.
        self.ball = Ball(0, 0)
        self._news, self._steps_left = ("", ""), 0
        self._wreck: Block | None = None

    @abstractmethod
    def fly(self) -> None:
        """Move everything but the striker on by one step."""

    @abstractmethod
    def gauges(self) -> tuple[tuple[str, str], tuple[str, str]]:
        """Two labels with their values, to go between the score and the lives."""

    @abstractmethod
    def draw_pieces(self, frame: Frame) -> None: ...

    def draw_scenery(self, frame: Frame) -> None:
        """Draw what changes only when `restage` is called."""

    def next_round(self) -> None:
        """Set up what follows a win."""

    def carry(self) -> None:
        """Keep the ball on the striker until it is served."""
        self.ball.x, self.ball.y = centre_of(self.striker.centre, STRIKER_ROW - 1)

    def line_up(self) -> None:
        self.phase, self._wreck = Phase.SERVING, None
        self.board.controls.stop()
        self.carry()
        self.restage()

    def lose(self, cause: str, where: Block) -> None:
        self.lives -= 1
        self._wreck = where
        if self.lives:
            left = "Last life" if self.lives == 1 else f"{self.lives} lives left"
            self._interlude(Phase.LOST, cause, left)
        else:
            self.phase, self.ending = Phase.LOST, cause
        self.restage()

    def win(self, news: str, bonus: int) -> None:
        self.award(bonus)
        self._interlude(Phase.WON, news, f"Bonus {bonus}")
        self.restage()

    @property
    def waiting(self) -> bool:
        return self.phase is Phase.SERVING

    @property
    def notice_row(self) -> int:
        return 4 if self.ball.block[1] > 12 else 14

    def press_middle(self) -> None:
        if self.phase is Phase.SERVING:
            random = self.board.random
            across = random.choice((-1, 1)) * random.randint(6, 18)
            self.ball.dx, self.ball.dy = scaled(across, -10)
            self.phase = Phase.FLYING

    def step(self) -> None:
        if self._steps_left:
            self._steps_left -= 1
            if not self._steps_left:
                if self.phase is Phase.WON:
                    self.next_round()
                self.line_up()
            return
        if by := self.board.controls.steer(TOP_SPEED):
            self.striker.slide(by)
        if self.phase is Phase.FLYING:
            self.fly()
        else:
            self.carry()

    def restage(self) -> None:
        frame = blank_screen()
        frame.backdrop = _walls(self.poster.colour)
        gauges = ("SCORE", str(self.score)), *self.gauges(), ("LIVES", str(self.lives))
        for x, (label, value) in zip((1, 21, 39, 57), gauges, strict=True):
            frame.text(x, 0, label)
            frame.text(x + len(label) + 1, 0, value, "bold yellow")
        self.draw_scenery(frame)
        self.scenery = frame.freeze()

    def draw(self, frame: Frame) -> None:
        frame.backdrop = self.scenery
        frame.fill(self.striker.left, STRIKER_ROW, self.striker.width, 1, self.striker_cell)
        self.draw_pieces(frame)
        if self.phase is Phase.SERVING:
            frame.centre(VOID_ROW, "Space or middle serves")
        elif self._wreck:
            frame.put(*self._wreck, _WRECK)
        if self._steps_left:
            notice(frame, self.notice_row, "red" if self._wreck else "green", *self._news)

    def _interlude(self, phase: Phase, heading: str, detail: str) -> None:
        self.phase, self._news = phase, (heading, detail)
        self._steps_left = round(_INTERLUDE_SECONDS * self.rate)
        self.board.marquee.scroll(heading.upper())


@cache
def _walls(colour: str) -> Picture:
    frame = blank_screen()
    frame.text(LEFT - 1, TOP - 1, f"╭{'─' * (RIGHT - LEFT + 1)}╮", colour)
    for x in (LEFT - 1, RIGHT + 1):
        frame.fill(x, TOP, 1, VOID_ROW - TOP, cell("│", colour))
    return frame.freeze()
