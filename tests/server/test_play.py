"""`play`, and `serve` in a terminal, each on a real pty."""

import fcntl
import os
import re
import signal
import subprocess
import termios

import pytest

from terminal_client.screen import Screen
from tests.server.harness import PATIENCE, PROGRAMS, Z8EMU, Client, z8emu

PROBE = PROGRAMS / "probe.py"


class Window(Client):
    def __init__(self, *arguments, size=(80, 24)):
        master, self.slave = os.openpty()
        super().__init__(master, Screen(*size))
        termios.tcsetwinsize(master, size[::-1])
        self.modes = termios.tcgetattr(self.slave)
        self.process = subprocess.Popen(
            [*Z8EMU, *map(str, arguments)],
            **dict.fromkeys(("stdin", "stdout", "stderr"), self.slave),
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )

    def resize(self, size):
        self.screen = Screen(*size)
        termios.tcsetwinsize(self.fd, size[::-1])

    def finish(self):
        self.until(lambda: self.process.poll() is not None)
        for _ in range(5):
            self.pump()
        return self.process.returncode

    def close(self):
        self.process.kill()
        self.process.wait(PATIENCE)
        os.close(self.slave)
        super().close()

    def x(self):
        return int(re.search(r"x=(-?\d+)", self.screen.text)[1])

    def wait_steps(self, count):
        def steps():
            return int(re.search(r"steps=(\d+)", self.screen.text)[1])

        goal = steps() + count
        self.until(lambda: steps() >= goal)


def test_gwardar_plays_beside_its_panel_in_80_by_24():
    with Window("play", "gwardar") as window:
        window.expect("GWARDAR")
        window.expect("[◀] [●] [▶]")
        window.send(b" ")
        window.expect("SCORE")


def test_a_small_window_gets_a_message_and_a_large_one_a_finer_panel():
    with Window("play", PROBE, size=(60, 20)) as window:
        window.expect("too small: 60x20")
        window.resize((120, 30))
        window.expect("LAST LINE")
        window.expect("· · ·")


@pytest.mark.parametrize("ending", [b"\x03", b"!", signal.SIGTERM, signal.SIGHUP])
def test_the_terminal_is_restored_however_play_ends(ending):
    with Window("play", PROBE) as window:
        window.expect("LAST LINE")
        assert termios.tcgetattr(window.slave) != window.modes
        window.send(ending) if isinstance(ending, bytes) else window.process.send_signal(ending)
        assert window.finish() == (3 if ending == b"!" else 0)
        assert termios.tcgetattr(window.slave) == window.modes
        assert window.screen.cursor_visible


def test_a_programs_traceback_comes_after_the_terminal_is_restored():
    with Window("play", PROBE) as window:
        window.expect("LAST LINE")
        window.send(b"!")
        window.finish()
        after = window.received.split(b"\x1b[?1049l")[1]
        assert b'probe.py", line' in after
        assert b"RuntimeError: asked to crash\r\n" in after
        assert b"asyncio" not in after


def test_real_key_releases_are_used_where_the_terminal_reports_them():
    with Window("play", PROBE) as window:
        window.expect("LAST LINE")
        window.expect_bytes(b"\x1b[?u")
        window.send(b"\x1b[?0u")
        window.expect_bytes(b"\x1b[>")
        window.send(b"\x1b[1;1:1C")
        window.until(lambda: window.x() > 33)
        window.send(b"\x1b[1;1:3Cz")
        window.expect("z]")
        stopped_at = window.x()
        window.wait_steps(5)
        assert window.x() == stopped_at
        window.send(b"\x1b[99;5u")
        assert window.finish() == 0
        assert b"\x1b[<u" in window.received


def test_play_in_a_pipe_says_what_to_use_instead():
    assert "needs a terminal" in z8emu("play", PROBE, stdin=subprocess.DEVNULL).stderr


def test_the_operator_sees_who_is_connected_and_works_the_buttons(link):
    with Window("serve", PROBE, "--pty", link, size=(120, 30)) as operator:
        operator.expect("nobody")
        with Client.open(link) as client:
            operator.expect("1 CONNECTED")
            operator.send(b"\x1b[B")
            client.expect("presses=[middle]")
        operator.send(b"\x03")
        assert operator.finish() == 0
        assert termios.tcgetattr(operator.slave) == operator.modes
        assert not link.is_symlink()
