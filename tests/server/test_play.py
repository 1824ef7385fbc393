"""`play`, and `serve` in a terminal, each on a real pty."""

import os
import re
import shlex
import signal
import subprocess
import termios
import time
from pathlib import Path

import pytest

from tests.server.harness import (
    PROBE,
    Z8EMU,
    Client,
    steps,
    z8emu,
)
from tests.terminal.rig import Window


def start(*arguments, **options):
    return Window(*Z8EMU, *map(str, arguments), **options)


def place(window):
    return int(re.search(r"x=(-?\d+)", window.screen.text)[1])


def let_play(window):
    goal = steps(window.screen.text) + 5
    window.wait(lambda: steps(window.screen.text) >= goal)


def test_gwardar_plays_beside_its_panel_in_80_by_24():
    with start("play", "gwardar") as window:
        window.shows("GWARDAR")
        window.shows("[◀] [●] [▶]")
        window.type(b" ")
        window.shows("SCORE")


def test_a_small_window_gets_a_message_and_a_large_one_a_finer_panel():
    with start("play", PROBE, size=(60, 20)) as window:
        window.shows("too small: 60x20")
        window.resize(120, 30)
        window.shows("LAST LINE")
        window.shows("· · ·")


@pytest.mark.parametrize("ending", [b"\x03", b"!", signal.SIGTERM, signal.SIGHUP])
def test_the_terminal_is_restored_however_play_ends(ending):
    with start("play", PROBE) as window:
        window.shows("LAST LINE")
        assert window.modes != window.modes_before
        window.type(ending) if isinstance(ending, bytes) else window.process.send_signal(ending)
        assert window.exit_code() == (3 if ending == b"!" else 0)
        window.assert_restored()


def test_a_programs_traceback_comes_after_the_terminal_is_restored():
    with start("play", PROBE) as window:
        window.shows("LAST LINE")
        window.type(b"!")
        window.exit_code()
        after = window.output.split(b"\x1b[?1049l")[1]
        assert b'probe.py", line' in after
        assert b"RuntimeError: asked to crash\r\n" in after
        assert b"asyncio" not in after


def test_real_key_releases_are_used_where_the_terminal_reports_them():
    with start("play", PROBE) as window:
        window.shows("LAST LINE")
        window.wait(lambda: b"\x1b[?u" in window.output)
        window.type(b"\x1b[?0u")
        window.wait(lambda: b"\x1b[>" in window.output)
        window.type(b"\x1b[1;1:1C")
        window.wait(lambda: place(window) > 33)
        window.type(b"\x1b[1;1:3Cz")
        window.shows("z]")
        stopped_at = place(window)
        let_play(window)
        assert place(window) == stopped_at
        window.type(b"\x1b[99;5u")
        assert window.exit_code() == 0
        assert b"\x1b[<u" in window.output


def test_stdio_in_a_small_window_says_so():
    with start("serve", PROBE, "--stdio", size=(60, 20)) as window:
        window.shows("too small: 60x20")
        window.resize(80, 24)
        window.shows("LAST LINE")


def test_play_in_a_pipe_says_what_to_use_instead():
    assert "needs a terminal" in z8emu("play", PROBE, stdin=subprocess.DEVNULL).stderr


def test_the_operator_sees_who_is_connected_and_works_the_buttons(link):
    with start("serve", PROBE, "--pty", link, size=(120, 30)) as operator:
        operator.shows("nobody")
        with Client.open(link) as client:
            operator.shows("1 CONNECTED")
            operator.type(b"\x1b[B")
            client.expect("presses=[middle]")
        operator.type(b"\x03")
        assert operator.exit_code() == 0
        operator.assert_restored()
        assert not link.is_symlink()


def test_a_terminal_that_stalls_does_not_end_the_game():
    with start("play", PROBE) as window:
        window.shows("LAST LINE")
        termios.tcflow(window.tty, termios.TCOOFF)
        time.sleep(1.5)  # Longer than a stuck program is given.
        termios.tcflow(window.tty, termios.TCOON)
        window.type(b"k")
        window.shows("keys=[k]")


def test_closing_the_window_ends_play_without_a_traceback(tmp_path):
    command = f"exec {shlex.join([*Z8EMU, 'play', str(PROBE)])} 2>{tmp_path}/errors"
    with Window("sh", "-c", command) as window:
        window.shows("LAST LINE")
        with Path(os.devnull).open() as nothing:
            os.dup2(nothing.fileno(), window.fd)
        assert window.process.wait(20) == 0
    assert (tmp_path / "errors").read_text() == ""


def test_a_server_sent_to_the_background_goes_on_serving(link):
    with Window("bash", "--norc") as shell:
        shell.type(shlex.join([*Z8EMU, "serve", str(PROBE), "--pty", str(link)]).encode() + b"\r")
        shell.shows("0 CONNECTED")
        shell.type(b"\x1a")
        shell.shows("Stopped")
        shell.type(b"bg\r")
        with Client.open(link) as client:
            client.expect("LAST LINE")
            shell.shows("a terminal opened")
        shell.type(b"kill %1\r")
        shell.wait(lambda: not link.is_symlink())


@pytest.mark.parametrize("size", [(50, 30), (20, 5), (1, 1)])
def test_the_operators_view_survives_a_small_window(link, size):
    with start("serve", PROBE, "--pty", link, size=size) as operator:
        operator.wait(lambda: b"\x1b[?25l\x1b[2J" in operator.output)
        operator.type(b"\x03")
        assert operator.exit_code() == 0
