"""Every input of every 8-bit operation, through the fast loop and through the general path."""

import pytest

from tests.chip import reference
from tests.chip.rig import C, boot, force_general_path

RESULTS = 0x200


def sweep(instruction, cases):
    """For each (r1, flags), yield (r2, flags) after `instruction`, for r2 from 0 to 255."""
    source = f"""
        again: clr r3 | ld r4, #2 | clr r5
        next: ld r2, r3 | ldx FLAGS, r0 | {instruction} | ldx r6, FLAGS
        ldx @rr4, r2 | ldx 1(rr4), r6 | lea rr4, 2(rr4) | inc r3 | jr nz, next
        done: jr done"""
    chips = [boot(source).run(100), force_general_path(boot(source)).run(100)]
    for operand, flags in cases:
        for chip in chips:
            chip[0xE0], chip[0xE1], chip.debug.pc = flags, operand, chip.at("again")
            chip.run(20_000)
        fast, general = ([chip[RESULTS + n] for n in range(512)] for chip in chips)
        assert fast == general
        yield list(zip(fast[::2], fast[1::2], strict=True))


@pytest.mark.parametrize("name", reference.BINARY)
def test_a_binary_operation_is_right_for_every_pair_of_bytes(name):
    starts = [0x00, 0xFF] + ([0x40, 0x80] if name == "cpc" else [])
    cases = [(operand, flags) for operand in range(256) for flags in starts]
    for (operand, flags), found in zip(cases, sweep(f"{name} r2, r1", cases), strict=True):
        assert found == [reference.BINARY[name](value, operand, flags) for value in range(256)]


@pytest.mark.parametrize("name", reference.UNARY)
def test_a_unary_operation_is_right_for_every_byte(name):
    cases = [(0, flags) for flags in (0x00, 0xFF, 0x80, 0x7F, 0x55, 0xAA)]
    for (_, flags), found in zip(cases, sweep(f"{name} r2", cases), strict=True):
        assert found == [reference.UNARY[name](value, 0, flags) for value in range(256)]


@pytest.mark.parametrize(("name", "sign"), [("adc", 1), ("sbc", -1)])
def test_decimal_adjust_gives_every_decimal_sum_and_difference(name, sign):
    def bcd(number):
        return int(str(number), 16)

    cases = [(number, carry) for number in range(100) for carry in (0, 1)]
    rows = sweep(f"{name} r2, r1 | da r2", [(bcd(number), carry * C) for number, carry in cases])
    for (number, carry), found in zip(cases, rows, strict=True):
        for value in range(100):
            total = value + sign * (number + carry)
            result, flags = found[bcd(value)]
            assert result == bcd(total % 100)
            assert flags & 0xE0 == reference.with_flags(0, result, {C: not 0 <= total < 100})


def test_mult_gives_every_product_and_keeps_the_flags():
    cases = [(operand, operand) for operand in range(256)]
    both_bytes = "ld r8, r2 | ld r9, r1 | mult rr8 | ld r2, r{}"
    highs, lows = sweep(both_bytes.format(8), cases), sweep(both_bytes.format(9), cases)
    for operand, (high, low) in enumerate(zip(highs, lows, strict=True)):
        assert high == [(value * operand // 256, operand) for value in range(256)]
        assert low == [(value * operand % 256, operand) for value in range(256)]
