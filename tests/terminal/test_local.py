import os
import signal
import sys
import termios

import pytest

from tests.terminal.rig import Window

PROGRAM = r"""
from terminal_client.local import LocalTerminal

with LocalTerminal(full_screen=True, on_resume=lambda: terminal.write(b"resumed")) as terminal:
    terminal.ask_for_releases()
    terminal.use_kitty_keys()
    terminal.write(b"\x1b[1;31;44mready %d x %d\r\n" % terminal.size)
    while (typed := terminal.read()) != b"q":
        if typed == b"!":
            raise RuntimeError("on purpose")
        if typed == b"z":
            terminal.suspend()
        terminal.write(typed.hex().encode())
"""


@pytest.fixture
def window():
    with Window(sys.executable, "-c", PROGRAM) as window:
        window.shows("ready 80 x 24")
        yield window


@pytest.mark.parametrize(
    ("ending", "code"),
    [(b"q", 0), (b"!", 1), (signal.SIGTERM, 143), (signal.SIGHUP, 129), (signal.SIGINT, -2)],
)
def test_the_terminal_is_restored_however_the_program_ends(window, ending, code):
    assert window.modes != window.modes_before
    (window.type if isinstance(ending, bytes) else window.process.send_signal)(ending)
    assert window.exit_code() == code
    window.assert_restored()
    assert not window.screen.matches("ready 80")
    assert window.output.count(b"\x1b[>15u") == window.output.count(b"\x1b[<u") == 1
    assert window.output.rfind(b"\x1b[?9001l") > window.output.rfind(b"\x1b[?9001h")


def test_control_keys_arrive_as_bytes_and_ctrl_s_freezes_nothing(window):
    window.type(b"\x13\x03\x1a\x16\r")
    window.shows("13031a160d")


def test_raw_mode_returns_after_a_stop_that_could_not_be_caught(window):
    raw = window.modes
    window.process.send_signal(signal.SIGSTOP)
    os.waitpid(window.process.pid, os.WUNTRACED)
    termios.tcsetattr(window.tty, termios.TCSANOW, window.modes_before)
    window.process.send_signal(signal.SIGCONT)
    window.shows("resumed")
    assert window.modes == raw


def test_suspending_with_no_shell_to_return_to_carries_on(window):
    raw = window.modes
    window.type(b"z")
    window.shows("resumed7a")
    assert window.modes == raw


def test_a_shell_gets_a_sane_terminal_while_the_program_is_suspended():
    script = 'set -m; "$0" -c "$1"; echo suspended; read line; fg >/dev/null'
    with Window("bash", "-c", script, sys.executable, PROGRAM) as window:
        window.shows("ready")
        raw = window.modes
        window.type(b"z")
        window.shows("suspended")
        assert window.modes == window.modes_before
        assert window.screen.cursor_visible
        window.type(b"\n")
        window.shows("resumed7a")
        assert window.modes == raw
        window.type(b"q")
        assert window.exit_code() == 0
        window.assert_restored()
