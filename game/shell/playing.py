"""A game in play, and paused."""

from typing import TYPE_CHECKING

from game.shell.game import Game
from game.shell.lettering import notice
from game.shell.results import GameOver
from game.shell.scene import TURNS, Scene
from z8emu import Frame

if TYPE_CHECKING:
    from game.shell.arcade import Arcade

# A game that is waiting for a serve stops stepping this long after the last input.
_DOZE_SECONDS = 2


class Playing(Scene):
    def __init__(self, arcade: "Arcade", game: Game) -> None:
        super().__init__(arcade)
        self.game = game
        self._wake()

    def step(self) -> None:
        game = self.game
        game.step()
        self.rate = game.rate
        if game.ending:
            self.arcade.show(GameOver(self.arcade, game))
        elif game.waiting:
            if any(map(self.board.controls.held, TURNS)):
                self._wake()
            elif self.board.time > self._doze_at:
                self.rate = 0

    def draw(self, frame: Frame) -> None:
        self.game.draw(frame)

    def on_press(self, button: str) -> None:
        if button == "middle":
            self.game.press_middle()
        self._wake()

    def on_key(self, key: str) -> bool:
        self._wake()
        if key in ("p", "escape"):
            self.on_chord()
        return False

    def on_chord(self) -> None:
        self.arcade.show(Paused(self.arcade, self.game))

    def on_away(self) -> None:
        if not self.game.waiting:
            self.on_chord()

    def _wake(self) -> None:
        self.rate, self._doze_at = self.game.rate, self.board.time + _DOZE_SECONDS


class Paused(Scene):
    def __init__(self, arcade: "Arcade", game: Game) -> None:
        super().__init__(arcade)
        self.game = game
        self.board.marquee.scroll("PAUSED", repeat=True)

    def draw(self, frame: Frame) -> None:
        self.game.draw(frame)
        lines = "Space or middle: play on", "Q or left with right: give up"
        notice(frame, self.game.notice_row, "yellow", "PAUSED", *lines)

    def on_press(self, button: str) -> None:
        if button == "middle":
            self.game.award(0)
            self.arcade.show(Playing(self.arcade, self.game))

    def on_key(self, key: str) -> bool:
        if key == "p":
            self.on_press("middle")
        elif key == "q":
            self.on_chord()
        return False

    def on_chord(self) -> None:
        self.arcade.go_home()
