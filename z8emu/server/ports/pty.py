"""A virtual serial port that survives any client.

The slave is held open from the start. That stops the master from reporting a hang-up, and lets us
undo what a client leaves behind: exclusive mode, echo, stopped output and unread bytes. Since the
master then says nothing about clients, they are counted with inotify. Packet mode tells us when a
client flushes its input, which most do just after opening, losing whatever was sent before.
"""

import asyncio
import contextlib
import fcntl
import os
import struct
import sys
import termios
import tty
from collections import deque
from pathlib import Path
from typing import Protocol

from z8emu.errors import Z8Error
from z8emu.server.ports.link_file import published

_MODE_FIELDS = tty.IFLAG, tty.OFLAG, tty.LFLAG, tty.CC
# The slave's queue is small, and what a client left in it is read in this many turns at most.
_LAST_READS = 32


class PtyUser(Protocol):
    def opened(self, clients: int) -> None: ...

    def received(self, data: bytes) -> None: ...

    def flushed(self) -> None: ...

    def closed(self) -> None:
        """The last client has gone."""


class Pty:
    def __init__(self, link: Path, user: PtyUser) -> None:
        if sys.platform != "linux":
            raise Z8Error("a pty port needs Linux; use --telnet or --tcp here")
        from inotify_simple import INotify, flags

        self._user, self._loop = user, asyncio.get_running_loop()
        self._clients = 0
        self._unsent = bytearray()
        # Not yet acted on: what the master gave, and each open (True) or close of the slave.
        self._packets: deque[bytes] = deque()
        self._opens: deque[bool] = deque()
        with contextlib.ExitStack() as stack:
            self._master, self._slave = os.openpty()
            stack.callback(os.close, self._master)
            stack.callback(os.close, self._slave)
            tty.setraw(self._slave)
            self._raw = termios.tcgetattr(self._slave)
            os.set_blocking(self._master, False)
            fcntl.ioctl(self._master, termios.TIOCPKT, struct.pack("i", 1))
            device = os.ttyname(self._slave)
            self._inotify = stack.enter_context(INotify(nonblocking=True))
            self._open_flag = flags.OPEN
            changes = flags.OPEN | flags.CLOSE_WRITE | flags.CLOSE_NOWRITE
            self._watch = self._inotify.add_watch(device, changes)
            # inotify merges equal neighbouring events; the folder's events keep ours apart.
            self._inotify.add_watch(Path(device).parent, changes)
            stack.enter_context(published(link, device))
            self._loop.add_reader(self._inotify.fileno(), self._count_clients)
            stack.callback(self._loop.remove_reader, self._inotify.fileno())
            self.listen(True)
            stack.callback(self.listen, False)
            stack.callback(self._loop.remove_writer, self._master)
            self.close = stack.pop_all().close

    def write(self, data: bytes) -> None:
        if self._clients:
            waiting = bool(self._unsent)
            self._unsent += data
            if not waiting and not self._send():
                self._loop.add_writer(self._master, self._drain)

    def unread(self) -> int:
        """How many bytes the client has yet to read, as far as the kernel tells."""
        queued: int = struct.unpack("i", fcntl.ioctl(self._slave, termios.FIONREAD, bytes(4)))[0]
        return queued + len(self._unsent)

    def listen(self, on: bool) -> None:
        if on:
            self._loop.add_reader(self._master, self._readable)
        else:
            self._loop.remove_reader(self._master)

    def _send(self) -> bool:
        with contextlib.suppress(BlockingIOError):
            del self._unsent[: os.write(self._master, self._unsent)]
        return not self._unsent

    def _drain(self) -> None:
        if self._send():
            self._loop.remove_writer(self._master)

    def _readable(self) -> None:
        self._read()
        self._count_clients()

    def _read(self) -> bool:
        """A packet is held until we know whose it is: its sender's arrival is on record by then."""
        try:
            self._packets.append(os.read(self._master, 4096))
        except BlockingIOError:
            return False
        return True

    def _deliver(self) -> None:
        while self._packets:
            packet = self._packets.popleft()
            if packet[0] == termios.TIOCPKT_DATA:
                self._user.received(packet[1:])
            elif packet[0] & termios.TIOCPKT_FLUSHREAD and self._clients:
                self._unsent.clear()
                self._user.flushed()

    def _note_changes(self) -> None:
        events = self._inotify.read(timeout=0)
        self._opens += (bool(e.mask & self._open_flag) for e in events if e.wd == self._watch)

    def _count_clients(self) -> None:
        self._note_changes()
        while self._opens:
            if self._opens.popleft():
                self._clients += 1
                self._user.opened(self._clients)
            elif self._clients == 1:
                self._last_client_left()
            else:
                self._clients = max(0, self._clients - 1)
        self._deliver()

    def _last_client_left(self) -> None:
        self._clients = 0
        self._unsent.clear()
        self._tidy()
        # What it typed last still counts. If a newcomer is here already, it may be the newcomer's.
        for _ in range(_LAST_READS):
            more = self._read()
            self._note_changes()
            if True in self._opens:
                break
            self._deliver()
            if not more:
                break
        self._user.closed()
        self.listen(True)

    def _tidy(self) -> None:
        if not self._opens or not self._opens[-1]:
            fcntl.ioctl(self._slave, termios.TIOCNXCL)
        # The speed and framing stay, in case the next client has already chosen them.
        modes = termios.tcgetattr(self._slave)
        for field in _MODE_FIELDS:
            modes[field] = self._raw[field]
        termios.tcsetattr(self._slave, termios.TCSANOW, modes)
        termios.tcflow(self._slave, termios.TCOOFF)
        termios.tcflow(self._slave, termios.TCOON)
        termios.tcflush(self._slave, termios.TCIFLUSH)
