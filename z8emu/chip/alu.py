"""Arithmetic and logic. Each function works on `regs[at]` and returns the new flags."""

from cython import bint, cfunc, exceptval, inline, p_uchar, uint, void

from z8emu.chip.memory import FLAG_TABLES, get_pair, set_pair

C = 0x80
Z = 0x40
S = 0x20
V = 0x10
D = 0x08
H = 0x04
USER_FLAGS = 0x03
NOT_CZSV = 0x0F
NOT_ZSV = 0x8F

ZERO_SIGN = FLAG_TABLES  # Z and S, by result
CARRIES = ZERO_SIGN + 0x100  # C, V and H, by the nine carries into each bit of a sum
TRUTH = CARRIES + 0x200  # whether to jump, by condition code and then the flags' high nibble


def flag_tables() -> bytes:
    zero_sign = [(0 if n else Z) | (S if n & 0x80 else 0) for n in range(0x100)]
    carries = [(n >> 8) * C | ((n >> 8 ^ n >> 7) & 1) * V | (n >> 4 & 1) * H for n in range(0x200)]
    truth = [0] * 0x100
    for nibble in range(16):
        c, z, s, v = nibble >> 3, nibble >> 2 & 1, nibble >> 1 & 1, nibble & 1
        for code, holds in enumerate([0, s ^ v, z | s ^ v, c | z, v, s, z, c]):
            truth[code << 4 | nibble] = holds
            truth[code + 8 << 4 | nibble] = 1 - holds
    return bytes(zero_sign + carries + truth)


@cfunc
@inline
@exceptval(check=False)
def holds(regs: p_uchar, condition: uint, flags: uint) -> bint:
    """`condition` has the code in bits 7-4, as the opcode does."""
    return regs[TRUTH + (condition & 0xF0 | flags >> 4)] != 0


@cfunc
@inline
@exceptval(check=False)
def sum_flags(regs: p_uchar, left: uint, right: uint, result: uint) -> uint:
    """C, Z, S, V and H of a sum or a difference, whose borrows are found like carries."""
    return regs[CARRIES + ((left ^ right ^ result) & 0x1FF)] | regs[ZERO_SIGN + (result & 0xFF)]


@cfunc
@inline
@exceptval(check=False)
def add(regs: p_uchar, at: uint, operand: uint, carry: uint, flags: uint) -> uint:
    value: uint = regs[at]
    result: uint = value + operand + carry
    regs[at] = result & 0xFF
    return flags & USER_FLAGS | sum_flags(regs, value, operand, result)


@cfunc
@inline
@exceptval(check=False)
def subtract(regs: p_uchar, at: uint, operand: uint, borrow: uint, flags: uint) -> uint:
    value: uint = regs[at]
    result: uint = value - operand - borrow
    regs[at] = result & 0xFF
    return flags & USER_FLAGS | D | sum_flags(regs, value, operand, result)


@cfunc
@inline
@exceptval(check=False)
def compare(regs: p_uchar, at: uint, operand: uint, borrow: uint, flags: uint) -> uint:
    value: uint = regs[at]
    return flags & NOT_CZSV | sum_flags(regs, value, operand, value - operand - borrow) & 0xF0


@cfunc
@inline
@exceptval(check=False)
def compare_chained(regs: p_uchar, at: uint, operand: uint, flags: uint) -> uint:
    """CPC, whose Z speaks for all the bytes compared so far."""
    return compare(regs, at, operand, flags >> 7, flags) & (flags | 0xFF - Z)


@cfunc
@inline
@exceptval(check=False)
def test(regs: p_uchar, result: uint, flags: uint) -> uint:
    return flags & NOT_ZSV | regs[ZERO_SIGN + result]


@cfunc
@inline
@exceptval(check=False)
def logic(regs: p_uchar, at: uint, result: uint, flags: uint) -> uint:
    regs[at] = result
    return test(regs, result, flags)


@cfunc
@inline
@exceptval(check=False)
def count(regs: p_uchar, at: uint, up: bint, flags: uint) -> uint:
    result: uint = regs[at] + (1 if up else 0xFF) & 0xFF
    return logic(regs, at, result, flags) | (V if result == (0x80 if up else 0x7F) else 0)


@cfunc
@inline
@exceptval(check=False)
def count_pair(regs: p_uchar, at: uint, up: bint, flags: uint) -> uint:
    result: uint = get_pair(regs, at) + (1 if up else 0xFFFF) & 0xFFFF
    set_pair(regs, at, result)
    overflow: uint = V if result == (0x8000 if up else 0x7FFF) else 0
    return flags & NOT_ZSV | (0 if result else Z) | result >> 10 & S | overflow


@cfunc
@inline
@exceptval(check=False)
def shifted(regs: p_uchar, at: uint, result: uint, carry: uint, flags: uint) -> uint:
    overflow: uint = (regs[at] ^ result) >> 3 & V
    regs[at] = result
    return flags & NOT_CZSV | carry | regs[ZERO_SIGN + result] | overflow


@cfunc
@inline
@exceptval(check=False)
def shift_left(regs: p_uchar, at: uint, low_bit: uint, flags: uint) -> uint:
    return shifted(regs, at, regs[at] << 1 & 0xFF | low_bit, regs[at] & C, flags)


@cfunc
@inline
@exceptval(check=False)
def shift_right(regs: p_uchar, at: uint, high_bit: uint, flags: uint) -> uint:
    """`high_bit` is 0 or 0x80."""
    return shifted(regs, at, regs[at] >> 1 | high_bit, regs[at] << 7 & C, flags)


@cfunc
@inline
@exceptval(check=False)
def multiply(regs: p_uchar, at: uint) -> void:
    set_pair(regs, at, regs[at] * regs[at + 1])


@cfunc
@inline
@exceptval(check=False)
def swap_nibbles(regs: p_uchar, at: uint, flags: uint) -> uint:
    return logic(regs, at, (regs[at] << 4 | regs[at] >> 4) & 0xFF, flags) | flags & V


@cfunc
def reverse_bits(regs: p_uchar, at: uint, flags: uint) -> uint:
    result: uint = 0
    for bit in range(8):
        result = result << 1 | regs[at] >> bit & 1
    return logic(regs, at, result, flags)


@cfunc
def decimal_adjust(regs: p_uchar, at: uint, flags: uint) -> uint:
    value: uint = regs[at]
    correction: uint = 0x06 if flags & H or value & 0x0F > 9 else 0
    if flags & C or value > 0x99:
        correction += 0x60
    result: uint = value - correction if flags & D else value + correction
    carry: uint = result >> 1 & C
    return logic(regs, at, result & 0xFF, flags) | carry | flags & V
