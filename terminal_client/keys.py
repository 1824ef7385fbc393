"""Bytes from a keyboard, turned into named keys.

The decoder has no clock. A lone ESC cannot be told from the start of an arrow, so it is held:
while `pending` is true, call `flush` once `ESCAPE_TIMEOUT` seconds pass with no further input.

Reports in the kitty and win32-input-mode protocols are first rewritten as the bytes that a plain
terminal sends, and named from those, so a key has one name whichever way it arrives.
"""

import re
from typing import Literal, NamedTuple

ESCAPE_TIMEOUT = 0.1
LONGEST_SEQUENCE = 64

Action = Literal["press", "repeat", "release"]


class Key(NamedTuple):
    """`data` is what a plain terminal sends for the key; it is empty for a release."""

    name: str
    data: bytes
    action: Action = "press"


_TOKEN = re.compile(
    rb"""
      \x1b\[M[ -\xff]{3}                            # X10 mouse report
    | \x1b\[\[[A-E]                                 # F1 to F5 on the Linux console
    | (?P<unfinished>
        \x1b(?: \[M[ -\xff]{0,2} | \[\[ | [\[O][ -?]*+ | [\]P_][ -\xff]*+\x1b? )?\Z
      | \x1b?(?: [\xc2-\xf4] | [\xe0-\xf4][\x80-\xbf] | [\xf0-\xf4][\x80-\xbf]{2} )\Z )
    | \x1b[\[O][ -?]*+[@-~]?                        # CSI or SS3, perhaps cut short
    | \x1b[\]P_][ -\xff]*+(?: \x07 | \x1b\\ )?      # a reply in an OSC, DCS or APC string
    | \x1b?(?: [ -~] | [\xc2-\xdf][\x80-\xbf] | [\xe0-\xef][\x80-\xbf]{2}
             | [\xf0-\xf4][\x80-\xbf]{3} )
    | [\x00-\xff]
    """,
    re.VERBOSE,
)
_SEQUENCE = re.compile(rb"\x1b([\[O])([0-9:;]*)([A-Za-z~_])")
_KITTY_ANSWER = re.compile(rb"\x1b\[\?[0-9]+u")

_SHIFT, _ALT, _CTRL, _CAPS_LOCK = 1, 2, 4, 64
_PREFIXES = ((_CTRL, "ctrl+"), (_ALT, "alt+"), (_SHIFT, "shift+"))
_ACTIONS: dict[int, Action] = {2: "repeat", 3: "release"}

_SINGLE = {chr(code): "ctrl+" + chr(code + 64).lower() for code in range(32)} | {
    "\0": "ctrl+space", "\b": "backspace", "\t": "tab", "\n": "enter", "\r": "enter",
    "\x1b": "escape", " ": "space", "\x7f": "backspace",
}  # fmt: skip
# Keys named by a sequence's final letter, and by the number before a final "~".
_LETTERED = {
    "A": "up", "B": "down", "C": "right", "D": "left", "H": "home", "F": "end",
    "P": "f1", "Q": "f2", "R": "f3", "S": "f4",
}  # fmt: skip
_NUMBERED = {
    1: "home", 2: "insert", 3: "delete", 4: "end", 5: "pageup", 6: "pagedown", 7: "home", 8: "end",
    11: "f1", 12: "f2", 13: "f3", 14: "f4", 15: "f5", 17: "f6", 18: "f7", 19: "f8", 20: "f9",
    21: "f10", 23: "f11", 24: "f12",
}  # fmt: skip
_KITTY_KEYPAD = dict(enumerate([*"0123456789./*-+\r=,", "left", "right", "up", "down"], 57399))
_WIN32_KEYS = {
    **dict(enumerate(["pageup", "pagedown", "end", "home", "left", "up", "right", "down"], 0x21)),
    **{0x6F + number: f"f{number}" for number in range(1, 13)},
    0x08: "\x7f", 0x2D: "insert", 0x2E: "delete",
}  # fmt: skip


def _character(char: str, alt: bool = False) -> Key | None:
    name = _SINGLE.get(char, char)
    if not name.isprintable():
        return None
    return Key("alt+" + name, b"\x1b" + char.encode()) if alt else Key(name, char.encode())


def _with_modifiers(key: str, modifiers: int) -> Key | None:
    """`key` is one character, or the name of a key that has none."""
    if key == "\t" and modifiers & _SHIFT:
        return Key("shift+tab", b"\x1b[Z")
    if len(key) == 1:
        if modifiers & _CTRL and key.isascii() and (key == " " or "@" <= key.upper() <= "_"):
            key = chr(ord(key.upper()) & 0x1F)
        return _character(key, bool(modifiers & _ALT))
    modifiers &= _SHIFT | _ALT | _CTRL
    held = f";{modifiers + 1}" if modifiers else ""
    if letter := next((final for final, name in _LETTERED.items() if name == key), None):
        plain = f"[1{held}{letter}" if held else ("O" if key[0] == "f" else "[") + letter
    else:
        plain = next(f"[{number}{held}~" for number, name in _NUMBERED.items() if name == key)
    prefix = "".join(text for bit, text in _PREFIXES if modifiers & bit)
    return Key(prefix + key, b"\x1b" + plain.encode())


def _from_code(code: int) -> str | None:
    return chr(code) if 0 < code < 0x110000 else None


def _kitty_key(code: int, shifted: int, text: int, modifiers: int) -> str | None:
    key = _KITTY_KEYPAD.get(code) or _from_code(text or shifted or code)
    capital = bool(modifiers & _SHIFT) != bool(modifiers & _CAPS_LOCK)
    if key and capital and not (text or shifted) and len(key.upper()) == 1:
        return key.upper()
    return key


def _acting(key: str | None, modifiers: int, action: Action) -> Key | None:
    found = _with_modifiers(key, modifiers) if key else None
    return found and Key(found.name, b"" if action == "release" else found.data, action)


_KNOWN = {key.data: key for code in range(128) if (key := _character(chr(code)))}
_KNOWN |= {b"\x1b[[%c" % (65 + n): Key(f"f{n + 1}", b"\x1b[[%c" % (65 + n)) for n in range(5)}
_KNOWN |= {b"\x1b[Z": Key("shift+tab", b"\x1b[Z"), b"\x1bOM": Key("enter", b"\r")}
_KNOWN |= {b"\x1b[%c" % ord(c): Key(_LETTERED[c], b"\x1b[%c" % ord(c)) for c in "ABCD"}


class KeyDecoder:
    """Feed it bytes in pieces of any size; unknown sequences and terminal replies vanish."""

    __slots__ = ("_after_cr", "_held", "_unfinished")

    def __init__(self) -> None:
        self._unfinished = b""
        self._after_cr = False
        self._held = 0  # a bit per Windows virtual key, whose reports do not mark repeats

    @property
    def pending(self) -> bool:
        """Whether part of a key is being held back."""
        return bool(self._unfinished)

    def feed(self, data: bytes) -> list[Key]:
        keys = []
        data, self._unfinished = self._unfinished + data, b""
        for match in _TOKEN.finditer(data):
            token = match[0]
            if match.lastgroup:
                # An overlong sequence stays overlong, and so unknown, without its middle.
                self._unfinished = token[:LONGEST_SEQUENCE] + token[LONGEST_SEQUENCE:][-2:]
                break
            after_cr, self._after_cr = self._after_cr, token == b"\r"
            if after_cr and token in (b"\n", b"\0"):
                continue
            if key := _KNOWN.get(token) or self._decode(token):
                keys.append(key)
        return keys

    def flush(self) -> list[Key]:
        """Stop waiting: ESC becomes a key, and half a sequence is dropped."""
        token, self._unfinished = self._unfinished, b""
        self._after_cr &= not token
        key = _KNOWN.get(token) or _text(token)
        return [key] if key else []

    def _decode(self, token: bytes) -> Key | None:
        if len(token) > LONGEST_SEQUENCE:
            return None
        if _KITTY_ANSWER.fullmatch(token):
            return Key("kitty", b"")
        sequence = _SEQUENCE.fullmatch(token)
        if not sequence:
            return _text(token)
        introducer, parameters, final = (part.decode() for part in sequence.groups())
        fields = [
            [int(number or 0) for number in (field + ":").split(":")]
            for field in (parameters + ";;;;").split(";")
        ]
        if final == "_":
            return self._win32(*(field[0] for field in fields[:5]))
        (code, shifted, *_), (modifiers, event, *_), (text, *_) = fields[:3]
        modifiers = max(modifiers - 1, 0)
        if final == "u":
            key = _kitty_key(code, shifted, text, modifiers)
        elif final == "~":
            key = _NUMBERED.get(code)
        elif code > 1 or (introducer, final) == ("[", "R"):
            return None  # a reply, such as the cursor's position
        else:
            key = _LETTERED.get(final)
        found = _acting(key, modifiers, _ACTIONS.get(event, "press"))
        plain = final != "u" and ";" not in parameters
        return found._replace(data=token) if found and plain else found

    def _win32(self, virtual: int, _scan: int, code: int, down: int, state: int) -> Key | None:
        bit = 1 << (virtual & 0xFF)
        action: Action = ("repeat" if self._held & bit else "press") if down else "release"
        self._held = self._held | bit if down else self._held & ~bit
        modifiers = _SHIFT * bool(state & 0x10) | _ALT * bool(state & 3) | _CTRL * bool(state & 12)
        if code and modifiers & _ALT and modifiers & _CTRL:
            modifiers = 0  # AltGr, which has already chosen the character
        return _acting(_WIN32_KEYS.get(virtual) or _from_code(code), modifiers, action)


def _text(token: bytes) -> Key | None:
    """The key for one UTF-8 character, with Alt if an ESC leads it."""
    char = token.removeprefix(b"\x1b").decode(errors="surrogateescape")
    return _character(char, token[0] == 0x1B) if len(char) == 1 else None
