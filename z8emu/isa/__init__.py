"""The eZ8 instruction set: its table, an assembler and a disassembler."""
