"""Conditional assembly: IF, ELSE and ENDIF, nested."""

from collections.abc import Callable

from z8emu.isa.expressions import SourceError
from z8emu.isa.source import Statement

CONDITIONALS = ("IF", "IFDEF", "IFNDEF", "ELSE", "ENDIF")


class Conditions:
    def __init__(self) -> None:
        self._open: list[tuple[bool, Statement]] = []

    @property
    def active(self) -> bool:
        """Whether statements here are to be assembled."""
        return not self._open or self._open[-1][0]

    def unclosed(self) -> list[Statement]:
        return [opening for _, opening in self._open]

    def follow(self, statement: Statement, holds: Callable[[], bool]) -> None:
        if statement.operation.startswith("IF"):
            enclosing = self.active
            self._open.append((False, statement))  # stays balanced if the condition is at fault
            self._open[-1] = (enclosing and holds(), statement)
        elif not self._open:
            raise SourceError(f"{statement.operation} has no IF")
        else:
            held, opening = self._open.pop()
            if statement.operation == "ELSE":
                self._open.append((self.active and not held, opening))
