"""`z8term`, a terminal for serial ports, pyserial URLs and Telnet."""

from terminal_client.z8term.cli import main

__all__ = ["main"]
