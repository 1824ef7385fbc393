"""The games playing themselves, one after another, until someone touches a key or a button."""

from dataclasses import replace

from game.shell.arcade import Arcade
from game.shell.game import Difficulty, Game
from game.shell.scene import Scene
from z8emu import Frame, Marquee

DEMO_SECONDS = 25


class Demo(Scene):
    """It never leads to the game-over scene, so it cannot reach the score table."""

    def __init__(self, arcade: Arcade, kind: type[Game]) -> None:
        super().__init__(arcade)
        # The game gets LEDs of its own, so that the real ones can go on scrolling.
        self.game = arcade.launchers[kind](
            replace(self.board, marquee=Marquee()), Difficulty.NORMAL
        )
        self.rate = self.game.rate
        self._pilot, self._ends_at = self.game.pilot(), self.board.time + DEMO_SECONDS
        self._down: set[str] = set()
        self.board.marquee.scroll(f"{kind.poster.name} - PRESS A BUTTON", repeat=True)

    def step(self) -> None:
        game, games = self.game, self.arcade.games
        self._hold(self._pilot.buttons())
        game.step()
        self.rate = game.rate
        if game.ending or self.board.time >= self._ends_at:
            self._hold(set())
            self.arcade.show(Demo(self.arcade, games[(games.index(type(game)) + 1) % len(games)]))

    def draw(self, frame: Frame) -> None:
        self.game.draw(frame)
        frame.centre(frame.height - 1, "  DEMO: press any key  ", "bold reverse")

    def on_press(self, button: str) -> None:
        self.on_away()

    def on_key(self, key: str) -> bool:
        self.on_away()
        return True

    def on_away(self) -> None:
        self._hold(set())
        self.arcade.go_home()

    def _hold(self, buttons: set[str]) -> None:
        for button in sorted(buttons ^ self._down):
            self.board.controls.set_button(button, button in buttons)
        if "middle" in buttons - self._down:
            self.game.press_middle()
        self._down = buttons
