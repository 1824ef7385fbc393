"""The eZ8 instruction set: its table, an assembler and a disassembler."""

from pathlib import Path

from z8emu.images import Image

__all__ = ["assemble"]


def assemble(source: str, path: Path = Path("source")) -> Image:
    """Assemble a whole program. `path` names it in messages, and includes are found beside it.

    Raises ImageError with a line for each fault.
    """
    # The CPU imports this package for its table, and should not wait for the assembler.
    from z8emu.isa.assembler import assemble_source

    return assemble_source(source, path)
