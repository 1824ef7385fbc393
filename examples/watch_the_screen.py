"""Press the board's buttons, and wait on what the screen and the marquee show."""

from z8emu.scripting import Terminal

with Terminal.start("gwardar", seed=1) as game:
    game.expect_screen("GWARDAR")
    game.press("middle")
    game.expect_screen("SCORE 0")

    # Only the cells that change are sent, so these characters never cross the line together.
    game.hold("left")
    game.expect_screen("|===========")
    game.release("left")

    game.send("p")
    game.expect_marquee("PAUS")
    game.expect_screen("PAUSED")
    print(game.screen.text)
