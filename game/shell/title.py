"""A game's title screen."""

from functools import cache
from typing import TYPE_CHECKING

from game.shell.game import Difficulty, Game, Poster
from game.shell.lettering import blank_screen, headline
from game.shell.playing import Playing
from game.shell.scene import TURNS, Scene
from game.shell.table import Table
from z8emu import Frame, Picture

if TYPE_CHECKING:
    from game.shell.arcade import Arcade


class Title(Scene):
    def __init__(self, arcade: "Arcade", kind: type[Game]) -> None:
        super().__init__(arcade)
        self.kind = kind
        self._choose(arcade.difficulty)
        self.board.marquee.scroll(kind.poster.name, repeat=True)

    def on_press(self, button: str) -> None:
        arcade = self.arcade
        if button == "middle":
            game = arcade.launchers[self.kind](self.board, arcade.difficulty)
            arcade.show(Playing(arcade, game))
        else:
            self._choose(arcade.difficulty.turned(TURNS[button]))
            self.board.controls.stop()

    def on_key(self, key: str) -> bool:
        if key in ("q", "escape"):
            self.on_chord()
        return False

    def on_chord(self) -> None:
        if self.arcade.has_menu:
            self.arcade.go_home()

    def draw(self, frame: Frame) -> None:
        frame.backdrop = _poster(self.kind.poster, self.arcade.has_menu)
        for choice in Difficulty:
            chosen = choice is self.arcade.difficulty
            label = f"◀ {choice.name} ▶" if chosen else choice.name.lower()
            style = f"bold {self.kind.poster.colour}" if chosen else ""
            frame.text(20 + 12 * choice - len(label) // 2, 14, label, style)
        if self._table.problem:
            frame.centre(15, f"No high scores: {self._table.problem}", "red")
        for best in self._table.rows[:1]:
            frame.centre(15, f"Best: {best.points} by {best.initials}", "yellow")

    def _choose(self, difficulty: Difficulty) -> None:
        self.arcade.difficulty = difficulty
        self._table = Table(self.board.scores, self.kind.poster.name, difficulty)


def draw_art(frame: Frame, x: int, y: int, poster: Poster) -> None:
    for row, line in enumerate(poster.art, y):
        for column, char in enumerate(line, x):
            if char != " ":
                frame.put(column, row, poster.inks[char])


@cache
def _poster(poster: Poster, has_menu: bool) -> Picture:
    frame = blank_screen()
    frame.centre(0, poster.name, f"bold {poster.colour}")
    headline(frame, 1, poster.name, poster.colour)
    draw_art(frame, (frame.width - max(map(len, poster.art))) // 2, 6, poster)
    for row, line in enumerate(poster.pitch, 11):
        frame.centre(row, line)
    controls = (
        ("← → or A D", "move, and keep moving", "Space", poster.action),
        ("↓ or S", "stop", "P", "pause"),
        (", and .", "nudge left and right", *(("Q", "menu") if has_menu else ("", ""))),
    )
    for row, texts in enumerate(controls, 17):
        for x, text, style in zip((7, 19, 45, 52), texts, ("cyan", "", "cyan", ""), strict=True):
            frame.text(x, row, text, style)
    frame.text(7, 20, "Buttons", "cyan")
    frame.text(19, 20, "hold left and right together to pause")
    frame.centre(22, "Press Space or the middle button", "bold")
    return frame.freeze()
