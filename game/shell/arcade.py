"""The program that each game and the menu are: a scene at a time, and what outlasts them."""

import math
from typing import ClassVar

from game.shell.game import Difficulty, Game
from game.shell.scene import Scene
from game.shell.title import Title
from z8emu import Frame, Program

# Fingers that roll from one direction to the other overlap for less than this.
CHORD_SECONDS = 0.4
_CHORD_RATE = 10


class Arcade(Program):
    games: ClassVar[tuple[type[Game], ...]]
    has_menu = False
    scene: Scene

    def start(self) -> None:
        self.launchers = {kind: kind.launcher(self.board) for kind in self.games}
        self.difficulty, self.initials = Difficulty.NORMAL, "AAA"
        self._chord_at = math.inf
        self.go_home()

    def go_home(self) -> None:
        self.show(Title(self, self.games[0]))

    def show(self, scene: Scene) -> None:
        self.board.controls.stop()
        self.scene, self.rate = scene, scene.rate

    def step(self) -> None:
        if self._chord_at < math.inf:
            self._watch_chord()
        self.scene.step()
        self._keep_pace()

    def draw(self, frame: Frame) -> None:
        self.scene.draw(frame)

    def on_press(self, button: str) -> None:
        if button != "middle" and self._both_held():
            self._chord_at = min(self._chord_at, self.board.time + CHORD_SECONDS)
        elif button != "middle":
            self._chord_at = math.inf
        self.scene.on_press(button)
        self._keep_pace()

    def on_key(self, key: str) -> bool:
        used = self.scene.on_key(key.lower())
        self._keep_pace()
        return used

    def on_away(self) -> None:
        self.scene.on_away()
        self._keep_pace()

    def _both_held(self) -> bool:
        return self.board.controls.held("left") and self.board.controls.held("right")

    def _watch_chord(self) -> None:
        if not self._both_held():
            self._chord_at = math.inf
        elif self.board.time >= self._chord_at:
            self._chord_at = math.inf
            self.scene.on_chord()

    def _keep_pace(self) -> None:
        self.rate = self.scene.rate or (_CHORD_RATE if self._chord_at < math.inf else 0)
