"""Gwardar: ReflexBall, where the ball is a snake."""

from game.gwardar.game import GwardarGame
from game.shell.arcade import Arcade


class Gwardar(Arcade):
    games = (GwardarGame,)
