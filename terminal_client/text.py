"""Text from outside, made safe to show."""


def printable(text: str) -> str:
    """Spell out control characters, so that no escape sequence reaches a terminal or a log."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def printable_lines(text: str) -> str:
    """As `printable`, but the newlines stay."""
    return "\n".join(map(printable, text.split("\n")))
