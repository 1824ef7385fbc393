"""A live board: a machine that follows the wall clock, and the terminals seated at it.

Simulated time is always computed from the wall clock and a fixed origin, so late wake-ups never
add up. The origin moves only when the board falls too far behind to catch up unnoticed.
"""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol, TypeVar

from z8emu.board.firmware_machine import FirmwareMachine
from z8emu.clock import CLOCK_HZ, NEVER, cycles
from z8emu.devices.machine import Machine
from z8emu.errors import FirmwareCrash, Z8Error
from z8emu.server.pacer import Pacer
from z8emu.server.watchdog import Watchdog

if TYPE_CHECKING:
    from z8emu.server.seat import Seat

T = TypeVar("T")

# Firmware always has something to do, so it runs in slices: short ones if anyone is looking.
_SLICE, _UNATTENDED_SLICE = cycles(0.01), cycles(0.1)
# How soon to come back to a line that still has output, and to a terminal that is not reading.
_LINE_POLL, _STALL_POLL = cycles(0.02), cycles(0.1)
# After a key the board may run a little ahead of the clock, to answer without waiting for a timer.
_HURRY, _HURRY_SLICE, _MOST_AHEAD = cycles(0.001), cycles(0.0001), cycles(0.005)
_MOST_BEHIND = cycles(0.25)
# One turn may take this long before the other boards get theirs.
_TURN = 0.02
_SPEED_WINDOW = 5.0


class Host(Protocol):
    """What a station needs from the server that it is part of."""

    pacer: Pacer
    watchdog: Watchdog
    stations: dict[int, "Station"]

    def notice(self, station: "Station", message: str) -> None: ...

    def crashed(self, station: "Station", error: Exception) -> None: ...


class Station:
    def __init__(self, number: int, host: Host, build: Callable[[], Machine]) -> None:
        self.number = number
        self.machine = build()
        self.is_firmware = isinstance(self.machine, FirmwareMachine)
        self.seats: list[Seat] = []
        # Called after each run of the machine.
        self.followers: list[Callable[[], None]] = []
        self.due = math.inf
        self.powered = self.broken = False
        self._host, self._build, self._time = host, build, host.pacer.time
        self._origin = self._rest_until = 0.0
        self._expected = NEVER
        self._slow_since: tuple[float, int] | None = None
        self._was_slow = self._told_slow = False

    def power_up(self) -> None:
        if not self.powered:
            self.powered, self._origin = True, self._time() - self.machine.now / CLOCK_HZ
            self.wake()

    def power_down(self) -> None:
        self.powered = False

    def wake(self) -> None:
        self.act(None)

    def act(self, action: Callable[[], object] | None, *, hurry: bool = False) -> None:
        """Bring the board up to the present, do something to it, and send what results."""
        if self.broken:
            return
        watchdog = self._host.watchdog
        if not self.is_firmware:
            watchdog.enter()
        try:
            present = self._catch_up() if self.powered else 0
            if action:
                action()
                self.machine.run_until(self.machine.now)
            if not self._flush() and hurry and self.powered:
                self._hurry(present)
        except FirmwareCrash as error:
            self._flush()
            self._host.crashed(self, error)
        except Exception as error:
            self.broken = True
            watchdog.leave()
            self._host.crashed(self, error)
            return
        watchdog.leave()
        for message in self.machine.take_notices():
            self._host.notice(self, message)
        if self.powered:
            self._schedule(hurry)

    def ask(self, question: Callable[[], T]) -> T:
        """Like `act`, for a caller who wants the result, or the reason that there is none."""
        answers: list[T] = []
        refusals = [Z8Error(f"the program on board {self.number} has crashed")]

        def action() -> None:
            try:
                answers.append(question())
            except Z8Error as refusal:
                refusals.append(refusal)

        self.act(action)
        if not answers:
            raise refusals[-1]
        return answers[0]

    def state(self) -> str:
        machine = self.machine
        if self.broken or (isinstance(machine, FirmwareMachine) and machine.firmware.crash):
            return "crashed"
        return "running" if self.powered else "waiting"

    def seconds(self) -> float:
        """Since power-on. A board at rest has not been run up to the present."""
        resting = self.powered and not self.broken and self._expected == NEVER
        return self._time() - self._origin if resting else self.machine.now / CLOCK_HZ

    def uptime(self) -> str:
        return "{}:{:02}".format(*divmod(int(self.seconds()), 60))

    def reset(self) -> None:
        """Press the reset button. A Python program that has crashed gets a new machine."""
        if not self.broken:
            self.act(self.machine.reset)
            return
        try:
            self.machine = self._build()
        except Exception as error:
            self._host.crashed(self, error)
            return
        self.broken = self.powered = False
        self._expected = NEVER
        for seat in self.seats:
            seat.replug()
        self.power_up()

    def _catch_up(self) -> int:
        machine, start = self.machine, self._time()
        present = int((start - self._origin) * CLOCK_HZ) + 1
        if present - self._expected > _MOST_BEHIND:
            present = self._slip(start)
        if start < self._rest_until:
            return present
        for seat in self.seats:
            seat.check()
        while machine.now < present:
            machine.run_until(min(present, max(self._expected, machine.now) + _SLICE))
            now = self._time()
            was_slow, self._was_slow = self._was_slow, now - start > _TURN
            if self._was_slow:
                # Once may be the host's fault. A slow program gets a fifth of the time at most.
                if was_slow and len(self._host.stations) > 1:
                    self._rest_until = now + 4 * (now - start)
                break
        return present

    def _slip(self, now: float) -> int:
        """Give up on lost time: after a pause, a game must not leap ahead of its player."""
        present = max(self._expected, self.machine.now)
        self._origin = now - present / CLOCK_HZ
        since, then = self._slow_since or (now, present)
        if now - since > 4 * _SPEED_WINDOW or self._slow_since is None:
            self._slow_since = now, present
        elif now - since > _SPEED_WINDOW and not self._told_slow:
            speed = (present - then) / CLOCK_HZ / (now - since)
            self._told_slow = True
            self._host.notice(self, f"cannot keep up: running at {speed:.0%} of real time")
        return present

    def _hurry(self, present: int) -> None:
        machine = self.machine
        limit = min(machine.now + _HURRY, present + _MOST_AHEAD)
        while (next_time := max(machine.next_event(), machine.now + _HURRY_SLICE)) <= limit:
            machine.run_until(next_time)
            if self._flush():
                return

    def _flush(self) -> bool:
        for follower in self.followers:
            follower()
        sent = False
        for seat in self.seats:
            sent |= seat.flush(self.machine.now)
        return sent

    def _schedule(self, hurried: bool) -> None:
        now = self.machine.now
        if self.is_firmware:
            attended = self.seats or self.followers
            due = now + (_HURRY if hurried else _SLICE if attended else _UNATTENDED_SLICE)
        else:
            due = self.machine.next_event()
        self._expected = due
        for seat in self.seats:
            if seat.stalled:
                due = min(due, now + _STALL_POLL)
            elif seat.busy():
                due = min(due, now + _LINE_POLL)
        if due < NEVER:
            self._host.pacer.schedule(self, max(self._origin + due / CLOCK_HZ, self._rest_until))
