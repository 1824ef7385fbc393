"""Orbit: a shooter for a round display."""

from game.orbit.game import OrbitGame
from game.shell.arcade import Arcade


class Orbit(Arcade):
    games = (OrbitGame,)
