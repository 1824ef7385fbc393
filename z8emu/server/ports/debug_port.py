"""The chip's on-chip debugger, on a pty."""

import asyncio
from pathlib import Path

from z8emu.board.firmware_machine import FirmwareMachine
from z8emu.ocd.debugger import OnChipDebugger
from z8emu.server.ports.pty import Pty
from z8emu.server.station import Station

# More than all of flash. Beyond it the host is not reading, and answers are dropped.
_UNREAD_LIMIT = 1 << 18


class DebugPort:
    def __init__(self, station: Station, link: Path) -> None:
        assert isinstance(station.machine, FirmwareMachine)
        self._station, self._time = station, asyncio.get_running_loop().time
        self._debugger = OnChipDebugger(station.machine.firmware)
        self._pty = Pty(link, self)
        self.close = self._pty.close

    def opened(self, clients: int) -> None:
        self._debugger.reset_link()
        if clients == 1:
            self._station.followers.append(self._poll)
        self._station.power_up()

    def received(self, data: bytes) -> None:
        self._station.act(lambda: self._write(self._debugger.feed(data, self._time())))

    def flushed(self) -> None:
        self._debugger.reset_link()

    def closed(self) -> None:
        self._debugger.reset_link()
        self._station.followers.remove(self._poll)

    def _poll(self) -> None:
        self._write(self._debugger.poll())

    def _write(self, data: bytes) -> None:
        if data and self._pty.unread() < _UNREAD_LIMIT:
            self._pty.write(data)
