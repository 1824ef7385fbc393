"""How fast firmware runs: our own workloads, then any images named on the command line."""

import copy
import sys
import time
import tracemalloc
from pathlib import Path

from z8emu.clock import CLOCK_HZ
from z8emu.firmware import Firmware
from z8emu.images import load_image
from z8emu.isa import assemble

SECONDS = 5

# A 1 kHz timer interrupt counts at 300h, and the UART is on at 115200 baud.
START = """
    VECTOR RESET = start | VECTOR TIMER0 = tick | ORG %38
    tick: addx %300, #1 | iret
    start: srp #%E0 | ldx SPH, #%0F | ldx SPL, #0 | ldx U0BRH, #0 | ldx U0BRL, #10
    ldx U0CTL0, #%C0 | ldx T0RH, #%48 | ldx T0RL, #0 | ldx T0CTL, #%81 | ldx IRQ0ENL, #%20 | ei
    main:"""
# The CRC-16 of the first 256 bytes of flash, carried on from the last, so that nothing repeats.
CRC = """
    clr r2 | clr r3
    byte: ldc r4, @rr2 | call mix | inc r3 | jr nz, byte | incw rr8 | jr main
    mix: push r5 | xor r0, r4 | ld r5, #8
    next: add r1, r1 | rlc r0 | jr nc, even | xor r0, #%10 | xor r1, #%21
    even: djnz r5, next | pop r5 | ret"""
WORKLOADS = {
    "computing": CRC,
    "computing, 36 kHz timer": "ldx T0RH, #2 | ldx T0RL, #0 | " + CRC,
    "scanning the LEDs flat out": """
        ldx PEADDR, #1 | ldx PECTL, #0 | ldx PGADDR, #1 | ldx PGCTL, #0
        scan: inc r0 | ldx PGOUT, r0 | ldx PEOUT, #%0F | orx PEOUT, #%E0 | jr scan""",
    "printing": "tmx U0STAT0, #4 | jr z, main | ldx U0TXD, r0 | inc r0 | jr main",
    "polling for a key": "call key | jr z, main | key: push r0 | tmx U0STAT0, #%80 | pop r0 | ret",
    "HALT": "halt | jr main",
}


def own(body):
    lines = (START + body).replace(" | ", "\n").splitlines()
    return assemble("\n".join(" " + line.strip() for line in lines))


def cpu_seconds(image, slice_cycles):
    firmware, start = Firmware(image), time.process_time()
    for end in range(slice_cycles, SECONDS * CLOCK_HZ + 1, slice_cycles):
        firmware.run_until(end)
        firmware.take_output()
    return time.process_time() - start


def instructions_a_second(image):
    """Counted one by one, for a tenth of a second."""
    firmware, starts = Firmware(image), []
    firmware.run_until(CLOCK_HZ)
    firmware.debug.trace = lambda _, pc: starts.append(pc)
    firmware.run_until(CLOCK_HZ + CLOCK_HZ // 10)
    return 10 * len(starts)


def measure(name, image):
    factor = SECONDS / min(cpu_seconds(image, CLOCK_HZ) for _ in range(3))
    load = cpu_seconds(image, CLOCK_HZ // 1000) / SECONDS
    mips = factor * instructions_a_second(image) / 1e6
    print(
        f"{name:28}{factor:7.0f}x real time {mips:7.0f} effective MIPS {load:6.1%} in 1 ms slices"
    )


def measure_boards(image, count=200):
    first = Firmware(image)
    for name, make in ("new", lambda: Firmware(image)), ("copied", lambda: copy.deepcopy(first)):
        start = time.process_time()
        for _ in range(count):
            make()
        spent = time.process_time() - start
        tracemalloc.start()
        kept = [make() for _ in range(count)]
        size = tracemalloc.get_traced_memory()[0] / len(kept)
        tracemalloc.stop()
        print(f"a {name} chip: {spent / count * 1e3:.2f} ms, {size / 1024:.0f} KiB")


def main():
    for name, body in WORKLOADS.items():
        measure(name, own(body))
    measure_boards(own(CRC))
    for path in map(Path, sys.argv[1:]):
        measure(path.name, load_image(path))


if __name__ == "__main__":
    main()
