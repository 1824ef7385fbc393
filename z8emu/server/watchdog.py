"""Interrupts a Python program that never returns, which would otherwise hang every board."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

PATIENCE = 1.0
# Ticks are counted, not timed, so that a process which was suspended is not blamed for it.
_TICKS = 10


class ProgramStuck(Exception):
    pass


class Watchdog:
    """Wrap calls into a program with `enter` and `leave`. It ticks only while they happen."""

    def __init__(self) -> None:
        self._installed = self._armed = self._inside = False
        self._ticks = 0

    @contextmanager
    def installed(self) -> Iterator[None]:
        previous = signal.signal(signal.SIGALRM, self._tick)
        self._installed = True
        try:
            yield
        finally:
            self._installed = False
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, previous)

    def enter(self) -> None:
        self._inside, self._ticks = True, 0
        if self._installed and not self._armed:
            self._arm()

    def leave(self) -> None:
        self._inside = False

    def _arm(self) -> None:
        self._armed = True
        signal.setitimer(signal.ITIMER_REAL, PATIENCE / _TICKS)

    def _tick(self, number: int, frame: FrameType | None) -> None:
        self._armed = False
        if self._inside:
            self._arm()
            self._ticks += 1
            if self._ticks >= _TICKS:
                raise ProgramStuck(f"the program did not return within {PATIENCE:g} s")
