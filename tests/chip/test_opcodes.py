"""Each opcode once or more: what it changes, that it changes nothing else, and its cycles.

RP is 32h, so the page is 2 and r0 to r15 lie at 230h. The instruction is at 100h with a NOP
after it, and there is another NOP at `there`.
"""

from typing import NamedTuple

import pytest

from tests.chip import reference
from tests.chip.rig import C, H, Rig, S, V, Z, build, force_general_path
from z8emu.isa.table import INSTRUCTIONS, decode

FLAGS, RP, SPH, SPL, IRQCTL = 0xFFC, 0xFFD, 0xFFE, 0xFFF, 0xFCF
R = 0x230
THERE = 0x120
BEFORE = {
    RP: 0x32, SPH: 0x0E, SPL: 0x00,
    R + 1: 0x9C, R + 2: 0x47,  # two values
    R + 3: 0x50, R + 4: 0x51,  # two near pointers
    R + 6: 0xFE, R + 7: 0xE3,  # a far pointer to EE3h, which must not be taken for r3
    R + 8: 0x01, R + 9: 0x20,  # there
    R + 10: 0x01, R + 11: 0x30,  # table
    0x250: 0xA5, 0x251: 0x3C, 0x260: 0x81, 0x261: 0x19, 0x262: 0x50, 0x263: 0x51,
    0x456: 0x70, 0x789: 0xD2, 0x78A: 0x05, 0xEE3: 0x66, 0xEE1: 0x67,
    0xE00: 0x01, 0xE01: 0x20,
}  # fmt: skip
AFTERWARDS = """nop | jr there | ORG %120 | there: nop | jr there | ORG %130 | DB %5A
    VECTOR TRAP = there | VECTOR TIMER0 = there"""


class Case(NamedTuple):
    line: str
    cycles: int  # a jump's include one for fetching the NOP
    changes: dict
    given: dict = {}  # noqa: RUF012
    jumps: bool = False


def operation_cases():
    binary_forms = [
        ("", "r1, r2", R + 1, 0x47, 3),
        ("", "r1, @r3", R + 1, 0xA5, 4),
        ("", "%60, %61", 0x260, 0x19, 3),
        ("", "%60, @%63", 0x260, 0x3C, 4),
        ("", "%60, #%C8", 0x260, 0xC8, 3),
        ("", "@%62, #%C8", 0x250, 0xC8, 4),
        ("x", "%456, %789", 0x456, 0xD2, 3),
        ("x", "%456, #%C8", 0x456, 0xC8, 3),
    ]
    unary_forms = [("", "%60", 0x260, 0, 2), ("", "@%62", 0x250, 0, 3)]
    for rules, forms in (reference.BINARY, binary_forms), (reference.UNARY, unary_forms):
        for name, rule in rules.items():
            for suffix, operands, at, operand, cycles in forms[: 1 if name == "bswap" else None]:
                result, flags = rule(BEFORE[at], operand, C | Z)
                changes = {at: result, FLAGS: flags}
                yield Case(f"{name}{suffix} {operands}", cycles, changes, {FLAGS: C | Z})


def column_cases():
    for n in range(16):
        yield Case(f"ld r{n}, #%77", 2, {R + n: 0x77})
        yield Case(f"inc r{n}", 2, {R + n: 0x80, FLAGS: S | V}, {R + n: 0x7F})
        yield Case(f"djnz r{n}, there", 4, {R + n: 0xFF}, {R + n: 0}, jumps=True)
        yield Case(f"djnz r{n}, there", 3, {R + n: 0}, {R + n: 1})


def jump_cases(flags):
    for condition, holds in reference.conditions(flags).items():
        for jump in ("jr", "jp"):
            yield Case(f"{jump} {condition}, there", 3 if holds else 2, {}, {FLAGS: flags}, holds)


PUSHED = {SPH: 0x0D, SPL: 0xFF}
CALLED = {SPH: 0x0D, SPL: 0xFE, 0xDFE: 0x01}
TRAPPED = {SPH: 0x0D, SPL: 0xFD, 0xDFE: 0x01, 0xDFD: 0xA5, IRQCTL: 0}
ENABLED = {FLAGS: 0xA5, IRQCTL: 0x80}
OTHER_CASES = [
    Case("ld r1, @r3", 3, {R + 1: 0xA5}),
    Case("ld @r3, r1", 3, {0x250: 0x9C}),
    Case("ld r1, %10(r3)", 3, {R + 1: 0x81}),
    Case("ld r1, %70(r3)", 3, {R + 1: 0x81}, {R + 3: 0xF0}),  # wraps within the page
    Case("ld -1(r4), r1", 4, {0x250: 0x9C}),
    Case("ld %60, %61", 2, {0x260: 0x19}),
    Case("ld %60, @%63", 4, {0x260: 0x3C}),
    Case("ld %60, #%77", 2, {0x260: 0x77}),
    Case("ld @%62, #%77", 3, {0x250: 0x77}),
    Case("ld @%62, %61", 3, {0x250: 0x19}),
    Case("ld %E1, %E2", 2, {R + 1: 0x47}),  # the escape to working registers
    Case("ld @r3, r1", 3, {0x2E2: 0x9C}, {R + 3: 0xE2}),  # which a pointer's value never is
    Case("ldx r1, %789", 2, {R + 1: 0xD2}),
    Case("ldx @r3, %789", 3, {0x250: 0xD2}),
    Case("ldx %60, @rr6", 4, {0x260: 0x66}),
    Case("ldx @%62, @rr6", 5, {0x250: 0x66}),
    Case("ldx r1, -2(rr6)", 4, {R + 1: 0x67}),
    Case("ldx 3(rr6), r1", 4, {0xEE6: 0x9C}),
    Case("ldx %456, r1", 2, {0x456: 0x9C}),
    Case("ldx %456, @r3", 3, {0x456: 0xA5}),
    Case("ldx @rr6, %60", 4, {0xEE3: 0x81}),
    Case("ldx @rr6, @%62", 5, {0xEE3: 0xA5}),
    Case("ldx %456, %789", 2, {0x456: 0xD2}),
    Case("ldx %456, #%77", 2, {0x456: 0x77}),
    Case("DB %E8, %EE, %2E, %60", 2, {0x260: 0x47}),  # LDX E60h, EE2h: both 12-bit escapes
    Case("ldx r1, @rr6", 4, {R + 1: 0x32}, {R + 6: 0x0F, R + 7: 0xFD}),  # a pointer to RP
    Case("ldx @rr6, r1", 4, {FLAGS: 0x9C}, {R + 6: 0x0F, R + 7: 0xFC}),
    Case("ldwx %456, %788", 4, {0x456: 0, 0x457: 0xD2}),
    Case("lea r1, -3(r3)", 3, {R + 1: 0x4D}),
    Case("lea rr0, %20(rr6)", 5, {R: 0xFF, R + 1: 0x03}),
    Case("lea rr0, -%21(rr8)", 5, {R: 0x00, R + 1: 0xFF}),
    Case("ldc r1, @rr10", 5, {R + 1: 0x5A}),
    Case("ldc @r3, @rr10", 9, {0x250: 0x5A}),
    Case("ldci @r3, @rr10", 9, {0x250: 0x5A, R + 3: 0x51, R + 11: 0x31}),
    Case("ldc @rr10, r1", 5, {}),  # flash is locked; test_flash.py unlocks it
    Case("ldci @rr10, @r3", 9, {R + 3: 0x51, R + 10: 0x02, R + 11: 0}, {R + 11: 0xFF}),
    Case("lde r1, @rr10", 5, {R + 1: 0xFF}),
    Case("ldei @r3, @rr10", 9, {0x250: 0xFF, R + 3: 0x51, R + 11: 0x31}),
    Case("lde @rr10, r1", 5, {}),
    Case("ldei @rr10, @r3", 9, {R + 3: 0x51, R + 11: 0x31}),
    Case("push %60", 2, PUSHED | {0xDFF: 0x81}),
    Case("push @%62", 3, PUSHED | {0xDFF: 0xA5}),
    Case("push #%77", 2, PUSHED | {0xDFF: 0x77}),
    Case("pushx %789", 2, PUSHED | {0xDFF: 0xD2}),
    Case("pushx FLAGS", 2, PUSHED | {0xDFF: 0xFF}, {FLAGS: 0xFF}),
    Case("pop %60", 2, {0x260: 0x01, SPL: 1}),
    Case("pop @%62", 3, {0x250: 0x01, SPL: 1}),
    Case("popx %456", 2, {0x456: 0x01, SPL: 1}),
    Case("popx IRQCTL", 2, {IRQCTL: 0x80, SPL: 1}, {0xE00: 0xFF}),
    Case("incw rr6", 5, {R + 6: 0x80, R + 7: 0, FLAGS: S | V}, {R + 6: 0x7F, R + 7: 0xFF}),
    Case("incw rr6", 5, {R + 6: 0, R + 7: 0, FLAGS: Z}, {R + 6: 0xFF, R + 7: 0xFF}),
    Case("incw @%62", 6, {0x251: 0x3D, FLAGS: S | C}, {FLAGS: C | Z | V}),
    Case("decw rr6", 5, {R + 6: 0x7F, R + 7: 0xFF, FLAGS: V}, {R + 6: 0x80, R + 7: 0}),
    Case("decw rr6", 5, {R + 7: 0}, {R + 6: 1, R + 7: 1}),  # Z is for both bytes
    Case("decw @%62", 6, {0x251: 0, FLAGS: Z}, {0x250: 0, 0x251: 1}),
    Case("mult %60", 8, {0x260: 0x0C, 0x261: 0x99}),
    Case("da %60", 2, {0x260: 0x42}, {0x260: 0x3C}),
    Case("da @%62", 3, {0x250: 0x17}, {0x250: 0x11, FLAGS: H}),
    Case("bset 0, r1", 2, {R + 1: 0x9D, FLAGS: S}, {FLAGS: V}),
    Case("bclr 4, r1", 2, {R + 1: 0, FLAGS: Z}, {R + 1: 0x10}),
    Case("btjnz 7, r1, there", 4, {}, jumps=True),
    Case("btjnz 6, r1, there", 3, {}),
    Case("btjz 1, @r3, there", 5, {}, jumps=True),
    Case("btjz 0, @r3, there", 4, {}),
    Case("jp @rr8", 4, {}, jumps=True),
    Case("call there", 4, CALLED | {0xDFF: 0x03}, jumps=True),
    Case("call @rr8", 7, CALLED | {0xDFF: 0x02}, jumps=True),
    Case("ret", 5, {SPL: 2}, jumps=True),
    Case("iret", 6, ENABLED | {SPL: 3}, {0xE00: 0xA5, 0xE01: 0x01, 0xE02: 0x20}, jumps=True),
    Case("trap #6", 7, TRAPPED | {0xDFF: 0x02}, ENABLED, jumps=True),
    Case("srp #%41", 2, {RP: 0x41}),
    Case("ei", 2, {IRQCTL: 0x80}),
    Case("di", 2, {IRQCTL: 0}, ENABLED),
    Case("scf", 2, {FLAGS: 0xFF}, {FLAGS: 0x7F}),
    Case("rcf", 2, {FLAGS: 0x7F}, {FLAGS: 0xFF}),
    Case("ccf", 2, {FLAGS: 0x25}, ENABLED),
    Case("ccf", 2, {FLAGS: C}),
    Case("orx FLAGS, #3", 3, {FLAGS: 0xA7}, ENABLED),
    Case("nop", 2, {}),
    Case("brk", 1, {}),
    Case("atm", 2, {}),
    Case("nop | cpcx %456, #1", 5, {}),  # stalls for the five bytes that follow
]
CASES = [*operation_cases(), *column_cases(), *OTHER_CASES]
TESTED_WITH_THEIR_DEVICES = {0x5F, 0x6F, 0x7F}  # WDT, STOP and HALT


def check(case):
    image = build(f"{case.line} | {AFTERWARDS}")
    # The fast loop runs only what has been decoded, which the first run does for the second.
    for chip in force_general_path(Rig(image)), Rig(image):
        for address, value in (BEFORE | case.given).items():
            chip[address] = value
        expected = bytearray(chip.registers())
        for address, value in case.changes.items():
            expected[address] = value
        found = chip.run(1).registers()
        assert {at: found[at] for at in range(0x1000) if found[at] != expected[at]} == {}
        starts = []
        chip.debug.trace = lambda *start, starts=starts: starts.append(start)
        chip.run(12)
        following = THERE if case.jumps else 0x100 + decode(image.flash, 0x100).instruction.length
        assert starts[0] == (case.cycles, following)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.line)
def test_an_instruction_does_what_the_manual_says(case):
    check(case)


@pytest.mark.parametrize("flags", range(0, 0x100, 0x10))
def test_every_condition_is_judged_from_the_flags(flags):
    for case in jump_cases(flags):
        check(case)


def test_the_cases_cover_every_opcode():
    images = [build(f"{case.line} | {AFTERWARDS}") for case in [*CASES, *jump_cases(0)]]
    covered = {decode(image.flash, 0x100).instruction.opcode for image in images}
    assert covered | TESTED_WITH_THEIR_DEVICES == set(INSTRUCTIONS)


@pytest.mark.parametrize(
    "code", ["%3F", "%4F", "%C6", "%C9", "%D9", "%F8", "%F9", "%FF", "%1F, %00", "%1F, %A1"]
)
def test_an_illegal_opcode_traps_with_its_own_address(code):
    chip = Rig(build(f"DB {code} | {AFTERWARDS}"))
    chip.put(SPH=0x0E, FLAGS=0xA5, IRQCTL=0x80)
    assert chip.run(1).debug.pc == THERE
    assert [chip[at] for at in (0xDFD, 0xDFE, 0xDFF, SPL, IRQCTL)] == [0xA5, 0x01, 0x00, 0xFD, 0]


def test_instructions_of_later_cores_run_with_one_notice():
    chip = Rig(build("ldx SPH, #%0E | again: push #1 | pop r0 | jr again")).run(200)
    [notice] = chip.take_notices()
    assert "Z8F6403 lacks" in notice


def test_code_runs_the_same_under_every_value_of_rp():
    chip = Rig(build("again: ldx r1, RP | addx RP, #%10 | adcx RP, #0 | jr again"))
    chip.run(16 * 14 * 17)
    pointers = [group << 4 | page for page in range(13) for group in range(16)]
    assert [chip[(rp & 15) << 8 | rp & 0xF0 | 1] for rp in pointers] == pointers
