"""Conditional assembly: IF, ELSEIF, ELSE and ENDIF, nested."""

from collections.abc import Callable
from dataclasses import dataclass

from z8emu.assembler.expressions import SourceError
from z8emu.assembler.source import Statement

CONDITIONALS = ("IF", "IFDEF", "IFNDEF", "ELSEIF", "ELIF", "ELSE", "ENDIF")


@dataclass
class _Block:
    opening: Statement
    settled: bool  # no later branch can be taken
    active: bool = False


class Conditions:
    def __init__(self) -> None:
        self._open: list[_Block] = []

    @property
    def active(self) -> bool:
        """Whether statements here are to be assembled."""
        return not self._open or self._open[-1].active

    def unclosed(self) -> list[Statement]:
        return [block.opening for block in self._open]

    def follow(self, statement: Statement, holds: Callable[[], bool]) -> None:
        operation = statement.operation
        if operation.startswith("IF"):
            self._open.append(_Block(statement, settled=not self.active))
        elif not self._open:
            raise SourceError(f"{operation} has no IF")
        if operation == "ENDIF":
            self._open.pop()
            return
        block = self._open[-1]
        block.active = not block.settled and (operation == "ELSE" or holds())
        block.settled |= block.active
