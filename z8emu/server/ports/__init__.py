"""The ways in to a board: a pty, a device, the network and standard I/O."""
