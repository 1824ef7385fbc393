"""Shows what it is given, and misbehaves on request."""

import contextlib
import time

from z8emu import Program


class Probe(Program):
    def start(self):
        self.steps, self.x, self.keys, self.presses = 0, 30, [], []
        self.flooding = self.slow = False
        self.board.marquee.scroll("PROBE", repeat=True)

    def step(self):
        self.steps += 1
        self.x += self.board.controls.steer()
        if self.slow:
            time.sleep(0.1)

    def on_press(self, button):
        self.presses.append(button)

    def on_key(self, key):
        self.keys = [*self.keys[-7:], key]
        self.flooding ^= key == "F"
        self.slow ^= key == "W"
        if key == "!":
            raise RuntimeError("asked to crash")
        if key == "X":
            raise SystemExit
        while key == "H":
            with contextlib.suppress(Exception):
                time.sleep(1)

    def draw(self, frame):
        frame.text(0, 0, f"PROBE steps={self.steps} x={self.x}", "bold")
        frame.text(0, 1, f"keys=[{' '.join(self.keys)}]")
        frame.text(0, 2, f"presses=[{' '.join(self.presses[-5:])}]", "green")
        frame.box(0, 3, 10, 3)
        if self.flooding:
            for y in range(6, 23):
                frame.text(0, y, "abcdefghijklmnopqrstuvwxyz"[(self.steps + y) % 26] * 65)
        frame.text(0, 23, "LAST LINE")
