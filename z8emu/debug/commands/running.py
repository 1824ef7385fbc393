"""Commands that run the firmware, and say where to stop."""

import math
from collections.abc import Callable

from z8emu.debug.commands.base import Commands, Lines, seconds_in, words_in
from z8emu.debug.observe import profile_table
from z8emu.debug.target import Point, Stopped
from z8emu.errors import Z8Error

_MOST_STEPS = 100_000


class Running(Commands):
    _points_made = 0

    def _go(self, move: Callable[[], None], times: str = "", *, as_source: bool = True) -> Lines:
        steps, why = self._count(times, 1, _MOST_STEPS), ""
        self._target.begin()
        try:
            for _ in range(steps):
                move()
        except Stopped as reason:
            why = f"[{self._board.time:.3f} s] {reason}"
        return [why] * bool(why) + list(self._views.here(as_source=as_source))

    def _add(self, point: Point) -> int:
        self._points_made += 1
        self._target.points[self._points_made] = point
        return self._points_made

    def do_break(self, text: str) -> Lines:
        """[WHERE]: stop at a function, at FILE:LINE, or at an address such as %01A0"""
        address = self._location(text or "pc")
        title = f"%{address:04X}  {self._image.describe(address)}"
        return [f"Breakpoint {self._add(Point(title, [address]))} at {title}"]

    def do_watch(self, text: str) -> Lines:
        """WHAT: stop when a variable, a register or an address in RAM changes"""
        place = self._place(words_in(text, 1, 1)[0])
        if place.space == "flash" or not 0 < place.type.size <= 0x1000:
            raise Z8Error(f"{text} is not in RAM, so it cannot be watched")
        addresses = range(place.address, place.address + place.type.size)
        number = self._add(Point(text, addresses, place))
        return [f"Watchpoint {number}: {text} = {self._values.show(place)}"]

    def do_delete(self, text: str) -> Lines:
        """[NUMBER]: remove one breakpoint or watchpoint, or all of them"""
        points = self._target.points
        if not text:
            points.clear()
        elif points.pop(self._values.evaluate(text), None) is None:
            raise Z8Error(f"there is no number {text}: see `info breakpoints`")
        return []

    def do_continue(self, text: str) -> Lines:
        """[SECONDS]: run until something stops it, or for that much simulated time"""
        seconds = seconds_in(text, math.inf)

        def run() -> None:
            self._target.run(seconds)
            raise Stopped("Paused")

        return self._go(run)

    def do_step(self, text: str) -> Lines:
        """[COUNT]: run to the next source line, going into calls"""
        return self._go(lambda: self._target.step_line(into=True), text)

    def do_next(self, text: str) -> Lines:
        """[COUNT]: run to the next source line, going over calls"""
        return self._go(lambda: self._target.step_line(into=False), text)

    def do_stepi(self, text: str) -> Lines:
        """[COUNT]: execute one instruction, while interrupts wait"""
        return self._go(self._target.step_instruction, text, as_source=False)

    def do_nexti(self, text: str) -> Lines:
        """[COUNT]: execute one instruction, or a whole call"""
        return self._go(self._target.step_over, text, as_source=False)

    def do_finish(self, text: str) -> Lines:
        """: run until this function returns"""
        return self._go(self._target.finish)

    def do_reset(self, text: str) -> Lines:
        """: reset the chip, and stop at its first instruction"""
        self._board.reset()
        self._debug.stop()
        return self._views.here(as_source=True)

    def do_profile(self, text: str) -> Lines:
        """[SECONDS]: run on for a second or so, and show which functions took the cycles"""
        seconds, points = seconds_in(text, 1), self._target.points
        self._target.points, self._debug.profile = {}, {}
        try:
            where = self.do_continue(str(seconds))
            return [*profile_table(self._debug.profile, self._image).split("\n"), *where]
        finally:
            self._target.points, self._debug.profile = points, None
