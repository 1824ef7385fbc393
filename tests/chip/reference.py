"""The manual's rules for the 8-bit operations, in arithmetic that shares nothing with the core.

Each function takes (destination, source, flags) and gives (destination, flags).
"""

from tests.chip.rig import C, D, H, S, V, Z


def signed(byte):
    return byte - 256 if byte > 127 else byte


def with_flags(flags, result, changes):
    for bit, on in {Z: result == 0, S: result > 127, **changes}.items():
        flags = flags | bit if on else flags & ~bit
    return flags


def add(a, b, flags, carry=0):
    total, overflow = a + b + carry, not -128 <= signed(a) + signed(b) + carry <= 127
    changes = {C: total > 255, V: overflow, D: False, H: a % 16 + b % 16 + carry > 15}
    return total % 256, with_flags(flags, total % 256, changes)


def sub(a, b, flags, borrow=0):
    total, overflow = a - b - borrow, not -128 <= signed(a) - signed(b) - borrow <= 127
    changes = {C: total < 0, V: overflow, D: True, H: a % 16 - b % 16 - borrow < 0}
    return total % 256, with_flags(flags, total % 256, changes)


def cp(a, b, flags, borrow=0):
    return a, sub(a, b, flags, borrow)[1] & 0xF0 | flags & 0x0F


def cpc(a, b, flags):
    after = cp(a, b, flags, flags // C)[1]
    return a, after if flags & Z else after & ~Z


def logic(result, flags):
    return result, with_flags(flags, result, {V: False})


def shift(a, result, carry, flags):
    return result, with_flags(flags, result, {C: carry, V: (a > 127) != (result > 127)})


def step(a, by, flags):
    result = (a + by) % 256
    return result, with_flags(flags, result, {V: signed(a) + by != signed(result)})


def swap(a, _, flags):
    result = a % 16 * 16 + a // 16
    return result, with_flags(flags, result, {})


BINARY = {
    "add": add,
    "adc": lambda a, b, flags: add(a, b, flags, flags // C),
    "sub": sub,
    "sbc": lambda a, b, flags: sub(a, b, flags, flags // C),
    "cp": cp,
    "cpc": cpc,
    "and": lambda a, b, flags: logic(a & b, flags),
    "or": lambda a, b, flags: logic(a | b, flags),
    "xor": lambda a, b, flags: logic(a ^ b, flags),
    "tm": lambda a, b, flags: (a, logic(a & b, flags)[1]),
    "tcm": lambda a, b, flags: (a, logic(255 - a & b, flags)[1]),
}

UNARY = {
    "inc": lambda a, _, flags: step(a, 1, flags),
    "dec": lambda a, _, flags: step(a, -1, flags),
    "com": lambda a, _, flags: logic(255 - a, flags),
    "clr": lambda a, _, flags: (0, flags),
    "rl": lambda a, _, flags: shift(a, a * 2 % 256 + a // 128, a > 127, flags),
    "rlc": lambda a, _, flags: shift(a, a * 2 % 256 + flags // C, a > 127, flags),
    "rr": lambda a, _, flags: shift(a, a // 2 + a % 2 * 128, a % 2, flags),
    "rrc": lambda a, _, flags: shift(a, a // 2 + flags // C * 128, a % 2, flags),
    "sra": lambda a, _, flags: shift(a, signed(a) // 2 % 256, a % 2, flags),
    "srl": lambda a, _, flags: shift(a, a // 2, a % 2, flags),
    "swap": swap,
    "bswap": lambda a, _, flags: logic(int(f"{a:08b}"[::-1], 2), flags),
}


def conditions(flags):
    c, z, s, v = (bool(flags & bit) for bit in (C, Z, S, V))
    holds = {"F": False, "LT": s != v, "LE": z or s != v, "ULE": c or z}
    holds |= {"OV": v, "MI": s, "Z": z, "C": c}
    negations = zip(["T", "GE", "GT", "UGT", "NOV", "PL", "NZ", "NC"], holds.values(), strict=True)
    return holds | {name: not value for name, value in negations}
