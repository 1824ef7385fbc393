"""How fast the games run headless, and what they ask of the serial line."""

import time

from game.gwardar.snake import HISTORY
from game.shell.autoplay import autoplay, current_game
from z8emu import Board, Frame

GAMES = ["gwardar", "reflexball", "arkanoid", "orbit"]
SECONDS, SEED = 120, 11


class Recorder(Board):
    """Notes what the automatic player does, so that it can be replayed without the thinking."""

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.moves = []

    def hold(self, button):
        self.moves.append((self.time, Board.hold, button))
        super().hold(button)

    def release(self, button):
        self.moves.append((self.time, Board.release, button))
        super().release(button)


def started(name, kind=Board, **options):
    board = kind(name, seed=SEED, **options)
    board.run(2)
    board.press("middle")
    board.run(2)
    board.read()
    return board


def times_real_time(name):
    recorder = started(name, Recorder)
    autoplay(recorder, SECONDS)
    times = []
    for _ in range(5):
        board, start = started(name), time.process_time()
        for when, move, button in recorder.moves:
            board.run(max(when - board.time, 0))
            move(board, button)
        board.run(recorder.time - board.time)
        times.append(time.process_time() - start)
        assert current_game(board).score == current_game(recorder).score
    return SECONDS / min(times)


def line_use(name, **options):
    board = started(name, **options)
    before = board.skipped_frames
    autoplay(board, SECONDS)
    return f"{len(board.read()) / SECONDS:4.0f} B/s, {board.skipped_frames - before:4} skipped"


def longest_snake_microseconds():
    board = started("gwardar")
    autoplay(board, 1000, lambda game: len(game.snake.body) >= HISTORY - 2)
    saved, steps, times = board.snapshot(), 10, []
    for _ in range(50):
        board.restore(saved)
        program, start = board.program, time.process_time()
        for _ in range(steps):
            program.step()
            program.draw(Frame(*program.size))
        times.append(time.process_time() - start)
    return sorted(times)[len(times) // 2] / steps * 1e6


if __name__ == "__main__":
    print(f"{SECONDS} s of automatic play")
    print(f"{'':10} {'headless':>8}  {'57600 ASCII':22}  {'57600 Unicode':22}  9600 ASCII")
    for name in GAMES:
        lines = line_use(name), line_use(name, unicode=True), line_use(name, baud=9600)
        print(f"{name:10} {times_real_time(name):7.0f}x  {'  '.join(lines)}")
    print(f"Gwardar at full length: {longest_snake_microseconds():.1f} us to step and draw")
