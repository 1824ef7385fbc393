"""How one board's time follows the wall clock, and how much of the process it may have."""

import math

from z8emu.clock import CLOCK_HZ, cycles

_MOST_BEHIND = cycles(0.25)
_SPEED_WINDOW = 5.0
# While others are waiting, a board gets this part of the time, after a burst of this length.
_LEAST_SHARE, _BURST = 0.2, 0.1


class Timeline:
    """Simulated time is computed from the wall clock and an origin, so late wake-ups never add up.

    The origin moves only when the board falls too far behind to catch up unnoticed.
    """

    def __init__(self) -> None:
        self.origin = 0.0
        # The speed of a board that cannot keep up, as a part of real time.
        self.slow_speed: float | None = None
        self._slipping_since = -math.inf, 0

    def start(self, now: float, cycle: int) -> None:
        self.origin = now - cycle / CLOCK_HZ

    def present(self, now: float, expected: int) -> int:
        """The cycle to run up to, for a board that expected to be woken at that one."""
        present = int((now - self.origin) * CLOCK_HZ) + 1
        if present - expected <= _MOST_BEHIND:
            return present
        # After a stall, a game must not leap ahead of its player.
        self.start(now, expected)
        since, then = self._slipping_since
        if now - since > 4 * _SPEED_WINDOW:
            self._slipping_since = now, expected
        elif now - since > _SPEED_WINDOW:
            self.slow_speed = (expected - then) / CLOCK_HZ / (now - since)
        return expected


class Share:
    """Keeps a slow program, or a costly view, from starving the other boards."""

    def __init__(self) -> None:
        self.rest_until = 0.0
        self._debt = self._last = 0.0

    def charge(self, start: float, end: float, boards: int) -> None:
        share = max(1 / boards, _LEAST_SHARE)
        if share == 1:
            self._debt = self.rest_until = 0.0
            return
        repayment = share / (1 - share)
        debt, spent = self._debt - (start - self._last) * repayment, end - start
        # One long turn may be the host's fault, so by itself it costs no rest.
        self._debt = debt + spent if debt > _BURST / 5 else min(max(debt, 0) + spent, _BURST)
        self._last = end
        if self._debt > _BURST:
            self.rest_until = end + (self._debt - _BURST) / repayment
