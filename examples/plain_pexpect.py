"""Play Gwardar with nothing but pexpect, through the board's virtual serial port."""

import tempfile

import pexpect

with tempfile.TemporaryDirectory() as folder:
    serve = f"z8emu serve gwardar --pty {folder}/tty --data-dir {folder} --plain"
    with pexpect.spawn(serve) as server:
        server.expect("Connect from another terminal")

        with pexpect.spawn(f"z8term {folder}/tty") as game:
            game.delaybeforesend = None  # pexpect would otherwise sleep 50 ms before every key
            game.expect("GWARDAR")
            game.send(" ")
            game.expect("SCORE")
            game.send("p")
            game.expect("PAUSED")
            print("Started a game and paused it.")
