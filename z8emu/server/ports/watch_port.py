"""Spectators: a list of the live boards, and a read-only view of the one they pick."""

import contextlib

from terminal_client.keys import KeyDecoder
from z8emu.display.frame import Frame
from z8emu.display.renderer import Renderer
from z8emu.errors import Z8Error
from z8emu.server.ports.gate import Gate
from z8emu.server.ports.telnet_port import TelnetConnection
from z8emu.server.seat import Seat
from z8emu.server.station import Station

_REFRESH = 1.0
_LIST_TOP = 4
_MOVES = {"up": -1, "k": -1, "down": 1, "j": 1, "pageup": -10, "pagedown": 10}


def _glimpse(station: Station) -> str:
    """The screen's first line, which in a game is its score."""
    with contextlib.suppress(Z8Error):
        return " ".join(station.ask(station.machine.screen_text).strip().split("\n")[0].split())
    return "crashed"


class WatchConnection(TelnetConnection):
    kind = "watch"

    def __init__(self, gate: Gate) -> None:
        super().__init__(gate)
        self.listener = True
        self._decoder = KeyDecoder()
        self._chosen, self._news = 0, ""

    def begin(self) -> None:
        self._renderer = Renderer(self._hall.setup.look(self.has_unicode(False)))
        self._refresh()

    def resized(self) -> None:
        super().resized()
        if self._begun:
            self._renderer.forget()

    def typed(self, data: bytes) -> None:
        keys = [key.name for key in self._decoder.feed(data)]
        if not self.charge(self._command_cost // 4 * len(keys)):
            return
        if self.seat:
            self.seat.receive(data)
        for key in keys:
            if key == "ctrl+c" or (key == "q" and not self.seat):
                self.dismiss("Thanks for watching.")
                return
            if key == "q":
                self._stand_up()
            elif not self.seat:
                self._choose(key)
        self._refresh()

    def _boards(self) -> list[Station]:
        return [station for station in self._hall.stations.values() if station.powered]

    def _position(self, boards: list[Station]) -> int:
        """The choice stays on its board while others come and go."""
        return min(len(boards) - 1, sum(station.number < self._chosen for station in boards))

    def _choose(self, key: str) -> None:
        if key == "ctrl+l":
            self._renderer.forget()
        if boards := self._boards():
            position = self._position(boards) + _MOVES.get(key, 0)
            station = boards[max(0, min(position, len(boards) - 1))]
            self._chosen, self._news = station.number, ""
            if key in ("enter", "space", "right"):
                hints = (("Q", "back"),)
                plug = self._hall.setup.for_person(self.size, self.has_unicode(False), hints, True)
                self.seat = Seat(station, self, plug, self.name, size=self.size, watching=True)

    def _stand_up(self) -> None:
        if seat := self.seat:
            self.seat = None
            self._hall.vacate(seat)
            self._renderer.forget()

    def _after_a_pause(self) -> None:
        self._decoder.flush()
        self._refresh()

    def _refresh(self) -> None:
        if not self._open:
            return
        self.after(_REFRESH, self._after_a_pause)
        if self.seat and not self.seat.station.powered:
            self._news = f"The player at board {self.seat.station.number} has left."
            self._stand_up()
        if not self.seat and not self.congested() and (data := self._renderer.render(self._list())):
            self.write(data)

    def _list(self) -> Frame:
        """Players' addresses are the operator's business, so they are not shown."""
        frame, boards = Frame(*self.size), self._boards()
        frame.text(1, 0, f"LIVE BOARDS  {self._hall.setup.cartridge.name}", "bold")
        frame.text(1, 1, "Up and Down choose, Enter follows, Q leaves")
        frame.text(1, 2, self._news, "yellow")
        if not boards:
            frame.text(1, 3, "Nobody is playing just now.", "yellow")
            return frame
        frame.text(1, 3, "BOARD    TIME  PLAYERS  SCREEN", "bold")
        position, room = self._position(boards), max(1, frame.height - _LIST_TOP)
        first = position // room * room
        for n, station in enumerate(boards[first : first + room], first):
            players = sum(not seat.watching for seat in station.seats)
            row = f"{station.number:5} {station.uptime():>7} {players:8}  "
            style = "reverse" if n == position else ""
            frame.text(1, _LIST_TOP + n - first, row + _glimpse(station), style)
        return frame
