"""The menu of all the games."""

from game.arkanoid.game import ArkanoidGame
from game.gwardar.game import GwardarGame
from game.menu.chooser import Chooser
from game.orbit.game import OrbitGame
from game.reflexball import ReflexBallGame
from game.shell.arcade import Arcade


class Menu(Arcade):
    games = (GwardarGame, ReflexBallGame, ArkanoidGame, OrbitGame)
    has_menu = True

    def start(self) -> None:
        self._chooser = Chooser(self)
        super().start()

    def go_home(self) -> None:
        self._chooser.enter()
