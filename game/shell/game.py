"""What the shell needs from a game."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import ClassVar

from z8emu import Cell, Devices, Frame, Picture


class Difficulty(IntEnum):
    """Games index their tuning with it, as in `(12, 15, 19)[difficulty]`."""

    EASY = 0
    NORMAL = 1
    HARD = 2

    def turned(self, by: int) -> "Difficulty":
        return Difficulty((self + by) % len(Difficulty))


@dataclass(frozen=True, eq=False)
class Poster:
    """How a game presents itself on its title screen and in the menu."""

    name: str
    colour: str
    pitch: tuple[str, str]
    art: tuple[str, ...]
    #: The cell that each character of `art` stands for.
    inks: Mapping[str, Cell]
    #: What the middle button does in play.
    action: str = "serve"


class Pilot(ABC):
    """An automatic player. It may look at the game, but can act only through the buttons."""

    @abstractmethod
    def buttons(self) -> set[str]:
        """The buttons to have down during the next step."""


Launcher = Callable[[Devices, Difficulty], "Game"]


class Game(ABC):
    """One play, from the first life to the last."""

    poster: ClassVar[Poster]
    rate: float
    #: What seldom changes, drawn once. Whatever changes it calls `restage`.
    scenery: Picture
    #: Once the game is over, why.
    ending = ""

    def __init__(self, board: Devices, difficulty: Difficulty) -> None:
        self.board, self.difficulty = board, difficulty
        self.score = 0
        self.award(0)

    @classmethod
    def launcher(cls, board: Devices) -> Launcher:
        """Called once at power-on, for a game that has files to read."""
        return cls

    def award(self, points: int) -> None:
        self.score += points
        shown = str(self.score) if self.score < 10_000 else f"{self.score // 1000}K"
        self.board.marquee.show(shown.rjust(4))

    @property
    def waiting(self) -> bool:
        """Whether nothing will happen until the player acts."""
        return False

    @property
    @abstractmethod
    def notice_row(self) -> int:
        """Where a box of text hides the least."""

    @abstractmethod
    def step(self) -> None: ...

    @abstractmethod
    def press_middle(self) -> None: ...

    @abstractmethod
    def draw(self, frame: Frame) -> None: ...

    @abstractmethod
    def pilot(self) -> Pilot: ...
