"""The board's four latched 5x7 matrices, and how bright an eye would find each dot."""

from cython import cclass, cfunc, final, longlong, uint

from z8emu.chip.memory import words
from z8emu.chip.state import State
from z8emu.clock import CLOCK_HZ

ROWS = 7
COLUMNS = 20
DARK = 0x1F << ROWS  # a latch holds the rows, active high, below the columns, active low

# Lit time is added up in slots of 10 ms on the board's own clock, so the moment of asking does
# not matter. The last three whole slots are averaged: a whole number of the usual scans.
SLOT_CYCLES = 184_320
SLOTS = 4
FULL_SHARE = 6  # drivers scan up to six columns, so a sixth of the time is full brightness
assert SLOT_CYCLES * 100 == CLOCK_HZ


@final
@cclass
class Leds:
    state: State
    # These hold 64-bit words.
    latches: bytearray
    counted: bytearray  # for each matrix, the time up to which `lit` is complete
    lit: bytearray  # cycles, by slot, column and row

    def __init__(self, state: State) -> None:
        self.state = state
        self.latches = bytearray(8 * 4)
        self.counted = bytearray(8 * 4)
        self.lit = bytearray(8 * SLOTS * COLUMNS * ROWS)
        for matrix in range(4):
            words(self.latches)[matrix] = DARK

    @cfunc
    def report(self, matrix: uint) -> None:
        self.state.report(f"D{matrix + 1}", words(self.latches)[matrix])

    @cfunc
    def latch(self, matrix: uint, lines: uint) -> None:
        if lines != words(self.latches)[matrix]:
            self.catch_up(matrix)
            words(self.latches)[matrix] = lines
            self.state.disturbed = True
            if self.state.log is not None:
                self.report(matrix)

    @cfunc
    def catch_up(self, matrix: uint) -> None:
        lit = words(self.lit)
        lines: uint = words(self.latches)[matrix]
        now: longlong = self.state.now + self.state.slept
        time: longlong = words(self.counted)[matrix]
        time = max(time, (now // SLOT_CYCLES - SLOTS) * SLOT_CYCLES)
        while time < now:
            slot: longlong = time // SLOT_CYCLES
            span: longlong = min(now, (slot + 1) * SLOT_CYCLES) - time
            start: uint = (slot % SLOTS * COLUMNS + 5 * matrix) * ROWS
            if time % SLOT_CYCLES == 0:
                for dot in range(5 * ROWS):
                    lit[start + dot] = 0
            for column in range(5):
                if not lines >> ROWS + 4 - column & 1:
                    for row in range(ROWS):
                        lit[start + column * ROWS + row] += span * (lines >> row & 1)
            time += span
        words(self.counted)[matrix] = now

    @cfunc
    def dots(self) -> list[list[float]]:
        for matrix in range(4):
            self.catch_up(matrix)
        lit = words(self.lit)
        unfinished: uint = (self.state.now + self.state.slept) // SLOT_CYCLES % SLOTS
        dots = [[0.0] * COLUMNS for _ in range(ROWS)]
        for dot in range(COLUMNS * ROWS):
            total: longlong = 0
            for slot in range(SLOTS):
                if slot != unfinished:
                    total += lit[slot * COLUMNS * ROWS + dot]
            dots[dot % ROWS][dot // ROWS] = min(1.0, total * FULL_SHARE / (3.0 * SLOT_CYCLES))
        return dots
