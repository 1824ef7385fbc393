"""The board's four latched 5x7 matrices, and how bright an eye would find each dot."""

from cython import cclass, cfunc, final, longlong, uint, void

from z8emu.chip.memory import words
from z8emu.chip.state import State
from z8emu.clock import CLOCK_HZ

ROWS = 7
COLUMNS = 20
DARK = 0x1F << ROWS  # a latch holds the rows, active high, below the columns, active low
LATCH_NAMES = ("D1", "D2", "D3", "D4")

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
    latches: list[int]
    counted: list[int]  # for each matrix, the time up to which `lit` is complete
    lit: bytearray  # cycles, as words, by slot, column and row

    def __init__(self, state: State) -> None:
        self.state = state
        self.latches = [DARK] * 4
        self.counted = [0] * 4
        self.lit = bytearray(8 * SLOTS * COLUMNS * ROWS)

    @cfunc
    def latch(self, matrix: uint, lines: uint) -> void:
        held: uint = self.latches[matrix]
        if lines != held:
            self.catch_up(matrix)
            self.latches[matrix] = lines
            self.state.disturbed = True
            self.state.report(LATCH_NAMES[matrix], lines)

    @cfunc
    def catch_up(self, matrix: uint) -> void:
        lit = words(self.lit)
        lines: uint = self.latches[matrix]
        now: longlong = self.state.now + self.state.slept
        time: longlong = self.counted[matrix]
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
        self.counted[matrix] = now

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
