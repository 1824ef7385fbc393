from z8emu.cli import main

main(prog_name="z8emu")
