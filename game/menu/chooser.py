"""The menu's own screen: the games, the difficulty and the high scores."""

from functools import cache

from game.menu.demo import Demo
from game.shell.arcade import Arcade
from game.shell.game import Game
from game.shell.lettering import blank_screen, headline
from game.shell.scene import TURNS, Scene
from game.shell.table import Table
from game.shell.title import Title, draw_art
from z8emu import Frame, Picture

IDLE_SECONDS = 15
_MOVES = {"up": -1, "w": -1, "down": 1, "s": 1}


class Chooser(Scene):
    rate = 1

    def __init__(self, arcade: Arcade) -> None:
        super().__init__(arcade)
        #: The marked line: a game, or one past the last for the difficulty.
        self.line = 0
        self._kind: type[Game] = arcade.games[0]

    def enter(self) -> None:
        self._mark(self.line)
        self.board.marquee.scroll("Z8 ENCORE! ARCADE", repeat=True)
        self.arcade.show(self)

    def step(self) -> None:
        if self.board.time >= self._demo_at:
            self.arcade.show(Demo(self.arcade, self._kind))

    def on_press(self, button: str) -> None:
        arcade = self.arcade
        if button in TURNS:
            self._mark(self.line + TURNS[button])
            self.board.controls.stop()
        elif self.line < len(arcade.games):
            arcade.show(Title(arcade, self._kind))
        else:
            arcade.difficulty = arcade.difficulty.turned(1)
            self._mark(self.line)

    def on_key(self, key: str) -> bool:
        numbers = [str(line + 1) for line in range(len(self.arcade.games))]
        if key in numbers:
            self._mark(numbers.index(key))
            self.on_press("middle")
        elif key in _MOVES:
            self._mark(self.line + _MOVES[key])
        return False

    def draw(self, frame: Frame) -> None:
        frame.backdrop = _signboard()
        poster, difficulty = self._kind.poster, self.arcade.difficulty.name.lower()
        lines = [
            (8 + index, f"{index + 1}  {kind.poster.name}", kind.poster.colour)
            for index, kind in enumerate(self.arcade.games)
        ]
        lines.append((13, f"Difficulty: {difficulty}", ""))
        for index, (y, text, colour) in enumerate(lines):
            if index == self.line:
                frame.text(5, y, f" ▶ {text:22}", f"bold reverse {colour}")
            else:
                frame.text(8, y, text, f"bold {colour}")
        draw_art(frame, 4, 15, poster)
        frame.text(38, 8, f"{poster.name.capitalize()}, {difficulty}", poster.colour)
        self._table.draw(frame, 38, 9)
        if self._table.problem:
            frame.centre(20, f"No high scores: {self._table.problem}", "red")
        else:
            frame.centre(20, poster.pitch[0])

    def _mark(self, line: int) -> None:
        games = self.arcade.games
        self.line = line % (len(games) + 1)
        if self.line < len(games):
            self._kind = games[self.line]
        self._table = Table(self.board.scores, self._kind.poster.name, self.arcade.difficulty)
        self._demo_at = self.board.time + IDLE_SECONDS


@cache
def _signboard() -> Picture:
    frame = blank_screen()
    headline(frame, 0, "Z8 ARCADE", "cyan")
    frame.centre(5, "Z8 ARCADE: four games for the Z8 Encore! board")
    frame.box(35, 7, 25, 13, "blue")
    frame.text(37, 7, " High scores ", "bold")
    frame.centre(22, "Arrows, or left and right, choose. Space or middle picks.", "cyan")
    return frame.freeze()
