"""Drive a serial port with pyserial and pexpect's fdspawn, as you would a real board."""

import subprocess
import tempfile

import pexpect
import serial
from pexpect.fdpexpect import fdspawn

with tempfile.TemporaryDirectory() as folder:
    serve = ["z8emu", "serve", "gwardar", "--pty", f"{folder}/tty", "--data-dir", folder]
    with subprocess.Popen(serve, stdout=subprocess.PIPE) as server:
        try:
            server.stdout.readline()  # The banner comes once the port exists.
            # pyserial owns the descriptor, so close the port and not the fdspawn.
            with serial.Serial(f"{folder}/tty", 57600) as port:
                game = fdspawn(port, timeout=10)
                game.expect("GWARDAR")
                game.send(" ")
                game.expect("SCORE")
                print("The game began.")

                if game.expect(["GAME OVER", pexpect.TIMEOUT], timeout=0.2) == 1:
                    print("It is still going.")

                server.terminate()
                game.expect(pexpect.EOF)
                print("The server has gone.")
        finally:
            server.terminate()
