"""An assembler and a disassembler for the eZ8, in Zilog's syntax."""

from z8emu.assembler.assembler import assemble

__all__ = ["assemble"]
