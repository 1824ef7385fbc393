"""The steering rule, with keys timed as a terminal sends them."""

import pytest

from tests.server.harness import PROGRAMS
from z8emu import Board
from z8emu.display.style import Look

LEFT, RIGHT, DOWN = b"\x1b[D", b"\x1b[C", b"\x1b[B"
STEP = 0.05


@pytest.fixture
def board():
    board = Board(PROGRAMS / "probe.py")
    board.run(0.01)
    return board


def moved(board, seconds, key=b""):
    before = board.program.x
    board.send(key)
    board.run(seconds)
    return board.program.x - before


def test_a_held_key_moves_steadily_through_the_wait_for_auto_repeat_and_stops_on_release(board):
    assert moved(board, 0.5, RIGHT) == 10
    assert sum(moved(board, 0.03, RIGHT) for _ in range(20)) == 12
    assert moved(board, 2) <= 2


def test_a_tap_keeps_moving_until_the_stop_key(board):
    assert moved(board, 1, LEFT) == -20
    assert moved(board, 1, DOWN) == 0


def test_the_opposite_key_turns_round_at_once(board):
    moved(board, 0.5, LEFT)
    assert moved(board, STEP, RIGHT) == 1


def test_a_nudge_stops_and_moves_one_block(board):
    moved(board, 0.5, LEFT)
    assert [moved(board, 0.5, key) for key in (b".", b".", b",")] == [1, 1, -1]


def test_a_burst_of_keys_leaves_no_backlog(board):
    assert moved(board, 5, RIGHT * 200) <= 5


def test_a_press_between_two_steps_still_moves_one_block(board):
    assert moved(board, 1, RIGHT + DOWN) == 1
    board.hold("left")
    board.release("left")
    assert moved(board, 1) == -1


def test_a_terminal_that_reports_releases_needs_no_stop_key(board):
    moved(board, 0.2, b"\x1b[39;0;0;1;0;1_")
    assert moved(board, 1, b"\x1b[39;0;0;0;0;1_") == 0


def test_a_key_that_was_down_when_its_terminal_left_is_let_go(board):
    visitor = board.machine.plug(Look())
    visitor.send(b"\x1b[?0u\x1b[1;1:1C")
    assert moved(board, 0.5) > 0
    visitor.unplug()
    assert moved(board, 0.5) == 0
