"""What both kinds of program run on: machines and cables, the line, the wiring and the font."""
