"""A board's terminal on a pty."""

import asyncio
from pathlib import Path

from z8emu.server.hall import Hall
from z8emu.server.ports.pty import Pty
from z8emu.server.seat import Seat
from z8emu.server.station import Station

# A client is taken to be ready this long after it flushes its input, or else after it opens.
_AFTER_FLUSH, _AFTER_OPEN = 0.05, 0.3
# A game skips frames once this many bytes are unread. Firmware's bytes are all wanted.
_GAME_LAG, _FIRMWARE_LAG = 128, 1 << 16


class PtyPort:
    def __init__(self, hall: Hall, station: Station, link: Path, uart: int = 0) -> None:
        self._hall, self._station, self._name, self._uart = hall, station, str(link), uart
        self._seat: Seat | None = None
        self._power_up: asyncio.TimerHandle | None = None
        self._lag = _FIRMWARE_LAG if hall.setup.is_exact(uart) else _GAME_LAG
        self._pty = Pty(link, self)
        self.write, self.listen, self.close = self._pty.write, self._pty.listen, self._pty.close

    def congested(self) -> bool:
        return self._pty.unread() > self._lag

    def opened(self, clients: int) -> None:
        if self._seat:
            self._hall.log(f"{self._name} is open in {clients} programs; each gets only a part")
            self._seat.repaint()
            return
        self._hall.notice(self._station, f"a terminal opened {self._name}")
        plug = self._hall.setup.for_serial_line(self._uart)
        self._seat = Seat(self._station, self, plug, self._name)
        self._power_up_after(_AFTER_OPEN)

    def received(self, data: bytes) -> None:
        if self._seat:
            self._seat.receive(data)

    def flushed(self) -> None:
        if self._seat:
            self._seat.repaint()
            self._power_up_after(_AFTER_FLUSH)

    def closed(self) -> None:
        if self._power_up:
            self._power_up.cancel()
        if self._seat:
            self._hall.vacate(self._seat)
            self._hall.notice(self._station, f"the terminal closed {self._name}")
        self._seat = None

    def _power_up_after(self, delay: float) -> None:
        if self._power_up:
            self._power_up.cancel()
        self._power_up = asyncio.get_running_loop().call_later(delay, self._station.power_up)
