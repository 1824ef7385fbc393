"""One screen of the arcade, such as a title or a game in play."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from z8emu import Frame

if TYPE_CHECKING:
    from game.shell.arcade import Arcade

TURNS = {"left": -1, "right": 1}


class Scene(ABC):
    """It has the methods of a Program, and hands over by calling `arcade.show`."""

    rate: float = 0

    def __init__(self, arcade: "Arcade") -> None:
        self.arcade, self.board = arcade, arcade.board

    @abstractmethod
    def draw(self, frame: Frame) -> None: ...

    @abstractmethod
    def on_press(self, button: str) -> None: ...

    def on_key(self, key: str) -> bool:
        """Letters arrive in lower case."""
        return False

    def step(self) -> None:
        return

    def on_chord(self) -> None:
        """React to left and right being held together."""
        return

    def on_away(self) -> None:
        return
