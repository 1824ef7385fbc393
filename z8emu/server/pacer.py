"""Wakes many boards, each at its own time, from one timer.

The event loop's own timers cost more than a game's step does, so the queue is kept here.
"""

import heapq
import itertools
import math
from collections.abc import Callable
from typing import Protocol

# A backlog of wake-ups yields to input this often.
_TURN = 0.005
# With this many boards, waking them in batches saves more time than it adds in lateness.
_CROWD, _BATCH = 100, 0.003


class Timer(Protocol):
    def cancel(self) -> None: ...


class Loop(Protocol):
    """The part of an event loop that pacing needs."""

    def time(self) -> float: ...

    def call_at(self, when: float, callback: Callable[[], object], /) -> Timer: ...


class Sleeper(Protocol):
    due: float

    def wake(self) -> None: ...


class Pacer:
    def __init__(self, loop: Loop) -> None:
        self.time = loop.time
        self._loop = loop
        self._queue: list[tuple[float, int, Sleeper]] = []
        self._order = itertools.count()
        self._timer: Timer | None = None
        self._armed_for = math.inf

    def schedule(self, sleeper: Sleeper, when: float) -> None:
        """Wake it by this time. An earlier wake-up that it already has will stand."""
        if when < sleeper.due:
            sleeper.due = when
            heapq.heappush(self._queue, (when, next(self._order), sleeper))
            if when < self._armed_for:
                self._arm(when)

    def _arm(self, when: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._armed_for, self._timer = when, self._loop.call_at(when, self._fire)

    def _fire(self) -> None:
        queue, start = self._queue, self.time()
        due = max(start, self._armed_for)
        self._armed_for, self._timer = -math.inf, None
        try:
            while queue and queue[0][0] <= due and self.time() - start < _TURN:
                when, _, sleeper = heapq.heappop(queue)
                if when == sleeper.due:
                    sleeper.due = math.inf
                    sleeper.wake()
        finally:
            self._armed_for = math.inf
            if queue:
                crowded = len(queue) > _CROWD
                self._arm(max(queue[0][0], start + _BATCH * crowded))
