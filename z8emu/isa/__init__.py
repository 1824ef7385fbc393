"""The eZ8 instruction set and the chip's register names, for the CPU and the assembler alike."""
