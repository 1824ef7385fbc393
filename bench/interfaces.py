"""Start-up, and whether cost and memory stay in proportion to the simulated time."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from bench.support import resident_kb
from z8emu import Board

COMMAND = Path(sys.executable).with_name("z8emu")


def wall_time(*arguments, repeats):
    def once():
        start = time.perf_counter()
        subprocess.run([COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(repeats))


def unread(program):
    """Memory and speed through three hours of play whose output nobody reads."""
    board, marks = Board(program, seed=7), []
    for _ in range(3):
        start = time.process_time()
        for _ in range(3600):
            board.run(1)
            if program == "demo":
                board.send(b"the quick brown fox\r" * 10)
        speed = 3600 / (time.process_time() - start)
        marks.append(f"{resident_kb(os.getpid()) / 1024:.1f} MB at {speed:.0f}x")
    print(f"Board({program!r}) unread, after each hour: {', '.join(marks)}")


def main():
    for extra in [], ["--screen"]:
        seconds = wall_time("run", "gwardar", "--for", 1, *extra, repeats=11)
        print(f"z8emu run gwardar --for 1 {' '.join(extra)}: {seconds:.3f} s")
    for program in "menu", "demo":
        for extra in [], ["--expect", "e"]:
            times = [wall_time("run", program, "--for", n, *extra, repeats=3) for n in (60, 600)]
            print(
                f"z8emu run {program} {' '.join(extra)}: "
                f"60 s in {times[0]:.2f} s, 600 s in {times[1]:.2f} s"
            )
    for program in "menu", "demo":
        unread(program)


if __name__ == "__main__":
    main()
