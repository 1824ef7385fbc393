"""Slow lines, stray control keys and hang-ups, from the keyboard's end."""

import os
import termios

import pytest

from tests.server.harness import Client, Server, wait_for
from tests.terminal.rig import Adapter
from z8emu import Board, Program


class KeyLog(Program):
    def start(self):
        self.keys = []

    def on_key(self, key):
        self.keys.append(key)
        return True


@pytest.mark.parametrize("gap", [0.001, 0.01, 0.03])
@pytest.mark.parametrize(
    "pieces", [("\x1b", "[D"), ("\x1b[", "D"), "\x1b[D", ("\x1b", "OD"), ("\x1bO", "D"), "\x1bOD"]
)
def test_an_arrow_that_arrives_in_pieces_is_one_arrow(pieces, gap):
    board = Board(KeyLog, baud=9600)
    for piece in pieces:
        board.send(piece)
        board.run(gap)
    board.run(1)
    assert board.program.keys == ["left"]


def test_a_lone_escape_fires_once_with_no_further_input():
    board = Board(KeyLog)
    board.send("\x1b")
    board.run(5)
    assert board.program.keys == ["escape"]


def test_escape_never_discards_a_game():
    board = Board("gwardar")
    board.send(" ")
    for _ in range(3):
        board.run(0.5)
        board.send("\x1b")
        board.run(0.5)
        assert board.screen.matches("LIVES 3")


def test_a_client_that_leaves_the_line_stopped_does_not_freeze_the_next(tmp_path):
    with Server(tmp_path, "gwardar", "--pty", tmp_path / "tty") as server:
        with Client.open(tmp_path / "tty") as first:
            first.expect("Press Space")
            first.send(b"\x13")
            termios.tcflow(first.fd, termios.TCOOFF)
        wait_for(lambda: not server.terminals())
        with Client.open(tmp_path / "tty") as second:
            second.expect("Press Space")
            os.set_blocking(second.fd, False)
            second.send(b" ")
            second.expect("SCORE")


def test_a_server_with_no_terminal_survives_its_port_hanging_up(tmp_path):
    with (
        Adapter(tmp_path / "port") as adapter,
        Server(tmp_path, "gwardar", "--serial", adapter.path, start_new_session=True) as server,
    ):
        wait_for(server.terminals)
        adapter.unplug()
        wait_for(lambda: not server.terminals())
        adapter.plug()
        with Client(os.dup(adapter.fd)) as terminal:
            terminal.expect("Press Space")
