"""Simulated time, counted in cycles of the board's crystal so that it never drifts."""

CLOCK_HZ = 18_432_000
NEVER = 1 << 62


def cycles(seconds: float) -> int:
    return round(seconds * CLOCK_HZ)
