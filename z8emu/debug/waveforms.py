"""Pins, LED latches and UART bytes as a Value Change Dump."""

from typing import TextIO

from vcd import VCDWriter

from z8emu.clock import CLOCK_HZ

_PORT_WIDTHS = dict.fromkeys("ABCDEFG", 8) | {"H": 4}
_ROWS, _COLUMNS = 7, 5


def _nanoseconds(cycle: int) -> int:
    return cycle * 10**9 // CLOCK_HZ


class Waveforms:
    def __init__(self, file: TextIO) -> None:
        # No date, so that the same run gives the same file.
        self._writer = VCDWriter(file, timescale="1 ns", date="", version="z8emu")
        add = self._writer.register_var
        self._pins = {
            f"P{port}": [add(f"board.P{port}", f"P{port}{pin}", "wire", 1) for pin in range(width)]
            for port, width in _PORT_WIDTHS.items()
        }
        self._levels: dict[str, int] = {}
        self._latches = {
            name: (
                add("board.leds", f"{name}_rows", "reg", _ROWS),
                add("board.leds", f"{name}_columns", "reg", _COLUMNS),
            )
            for name in ("D1", "D2", "D3", "D4")
        }
        # The event tells one byte from the next when they are equal.
        self._bytes = {
            name: (add("board.uart", name, "reg", 8), add("board.uart", f"{name}_done", "event"))
            for name in ("TX0", "RX0", "TX1", "RX1")
        }

    def record(self, cycle: int, signal: str, value: int) -> None:
        time, change = _nanoseconds(cycle), self._writer.change
        if signal in self._pins:
            moved = value ^ self._levels.get(signal, ~value)
            self._levels[signal] = value
            for bit, pin in enumerate(self._pins[signal]):
                if moved >> bit & 1:
                    change(pin, time, value >> bit & 1)
        elif signal in self._latches:
            rows, columns = self._latches[signal]
            change(rows, time, value & (1 << _ROWS) - 1)
            change(columns, time, value >> _ROWS)
        else:
            byte, done = self._bytes[signal]
            change(byte, time, value)
            change(done, time, True)

    def close(self, cycle: int) -> None:
        self._writer.close(_nanoseconds(cycle))
