"""Run with `pytest examples`. Time is simulated, so a minute of play takes a moment."""

import pytest

pytestmark = pytest.mark.board("gwardar", seed=1)


def test_the_middle_button_starts_a_game(board):
    board.expect("GWARDAR")
    board.press("middle")
    board.expect("LIVES 3")


def test_a_player_who_hides_in_the_corner_loses_a_life(board):
    board.press("middle")
    board.run(1)
    board.press("middle")
    board.hold("left")
    board.expect("LIVES 2", timeout=60)


@pytest.mark.board("demo")
def test_firmware_echoes_what_is_typed(board):
    board.run(0.5)
    board.send("hello")
    board.expect("hello")
