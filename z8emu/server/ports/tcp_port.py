"""A board's serial line as a raw TCP stream."""

from z8emu.server.ports.connection import Connection
from z8emu.server.ports.gate import Gate

# pyserial empties its input as soon as it has connected.
_SETTLE = 0.05


class TcpConnection(Connection):
    kind = "tcp"

    def __init__(self, gate: Gate, uart: int = 0) -> None:
        super().__init__(gate)
        self._uart = uart

    def welcome(self) -> None:
        setup = self._hall.setup
        self.exact = self.listener = setup.is_exact(self._uart)
        self.after(_SETTLE, self._begin)

    def read(self, data: bytes) -> None:
        self.heard_at = self._gate.loop.time()
        if not self.seat:
            self._begin()
        if self.seat:
            self.seat.receive(data)

    def eof_received(self) -> bool:
        if self.exact and not self.seat:
            self._begin()
        return super().eof_received()

    def _begin(self) -> None:
        self.after(None)
        station = self._hall.main_board() if self._uart else None
        if seat := self.sit(self._hall.setup.for_serial_line(self._uart), station=station):
            seat.station.power_up()
