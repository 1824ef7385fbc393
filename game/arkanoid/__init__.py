"""Arkanoid: ReflexBall with bricks and power-ups."""

from game.arkanoid.game import ArkanoidGame
from game.shell.arcade import Arcade


class Arkanoid(Arcade):
    games = (ArkanoidGame,)
