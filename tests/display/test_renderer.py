import random
import re
import shutil
import subprocess

import pyte
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.server.harness import wait_for
from z8emu import Frame, cell
from z8emu.display.renderer import Renderer
from z8emu.display.style import COLOURS, DEFAULT, Look

WIDTH, HEIGHT = 24, 9
LOOKS = [Look(unicode, colour) for unicode in (False, True) for colour in (False, True)]
STYLES = ["", "red", "bold red", "bright_green", "on blue", "reverse", "underline yellow on red"]
SGR = {"default": DEFAULT} | {
    name.replace("_", "").replace("yellow", "brown"): code for name, code in COLOURS.items()
}

cells = st.builds(cell, st.sampled_from("  ab█é"), st.sampled_from(STYLES))
xs, ys = st.integers(-2, WIDTH + 1), st.integers(-1, HEIGHT)
patches = st.tuples(xs, ys, st.integers(1, WIDTH), st.sampled_from([1, 1, 1, 2, HEIGHT]), cells)
# Whether to keep the last frame as a backdrop, and what to draw over it.
frames = st.lists(st.tuples(st.booleans(), st.lists(patches, max_size=12)), min_size=1, max_size=6)


def visible(char, foreground, background, bold, underline, reverse):
    if char == " " and not (underline or reverse):
        return char, background
    return char, foreground, background, bold, underline, reverse


def wanted(content, look):
    char, (foreground, background, attributes) = content.seen_in(look)
    return visible(char, foreground, background, *(code in attributes for code in (1, 4, 7)))


def shown(char):
    return visible(char.data, SGR[char.fg], SGR[char.bg], char.bold, char.underscore, char.reverse)


@pytest.mark.parametrize("look", LOOKS)
@given(frames, st.sampled_from([0, 10]))
def test_any_sequence_of_frames_is_reproduced_by_a_terminal(look, frames, spare_room):
    screen = pyte.Screen(WIDTH + spare_room, HEIGHT + spare_room)
    stream, renderer, frame = pyte.ByteStream(screen), Renderer(look), Frame(WIDTH, HEIGHT)
    stream.feed(b"\x1b[41;1mleft over\r\nfrom before\x1b[3")
    for keep, drawing in frames:
        frame = Frame(WIDTH, HEIGHT, frame.freeze() if keep else frame.backdrop)
        for patch in drawing:
            frame.fill(*patch)
        stream.feed(renderer.render(frame))
        for y in range(screen.lines):
            row = [shown(screen.buffer[y][x]) for x in range(screen.columns)]
            assert row == [wanted(frame.at(x, y), look) for x in range(screen.columns)]


def busy_frames(count):
    chance = random.Random(1)
    for _ in range(count):
        frame = Frame(80, 24)
        for _ in range(chance.choice([2, 10, 200])):
            text = "".join(chance.choices("ab █", k=chance.randrange(1, 12)))
            frame.text(chance.randrange(80), chance.randrange(24), text, chance.choice(STYLES))
        yield frame


@pytest.mark.skipif(not shutil.which("tmux"), reason="tmux is not installed")
def test_a_second_terminal_agrees(tmp_path):
    renderer, frames = Renderer(Look(unicode=True)), list(busy_frames(40))
    (tmp_path / "bytes").write_bytes(b"".join(map(renderer.render, frames)))
    last = frames[-1]
    lines = ["".join(last.at(x, y).char for x in range(80)).rstrip() for y in range(24)]
    tmux = ["tmux", "-u", "-f", "/dev/null", "-S", tmp_path / "tmux"]
    subprocess.run([*tmux, "new", "-d", "-x80", "-y24", "cat bytes; cat"], cwd=tmp_path, check=True)
    try:
        capture = [*tmux, "capture-pane", "-p"]
        wait_for(lambda: subprocess.check_output(capture).decode().splitlines() == lines)
    finally:
        subprocess.run([*tmux, "kill-server"], check=True)


def test_default_output_is_ascii_with_basic_colours_and_plain_sequences():
    renderer = Renderer(Look())
    output = b"".join(map(renderer.render, busy_frames(20))).decode("ascii")
    assert set(re.findall(r"\x1b\[[?\d;]*(.)", output)) <= set("ABCDHJKml")
    assert max(map(int, re.findall(r"\d+", " ".join(re.findall(r"\[[\d;]*m", output))))) < 50


def test_monochrome_uses_only_what_a_vt100_has():
    renderer = Renderer(Look(colour=False))
    output = b"".join(map(renderer.render, busy_frames(20))).decode()
    assert set(re.findall(r"\d+", " ".join(re.findall(r"\[[\d;]*m", output)))) <= set("1457")


def frame_with(*texts):
    frame = Frame(80, 24)
    for text in texts:
        frame.text(*text)
    return frame


def test_only_what_changed_is_sent():
    renderer = Renderer(Look())
    renderer.render(frame_with((10, 5, "SCORE 09")))
    assert renderer.render(frame_with((10, 5, "SCORE 09"))) == b""
    assert renderer.render(frame_with((10, 5, "SCORE 10"))) == b"\b\b10"
    assert renderer.render(frame_with()) == b"\x1b[8D\x1b[K"


def test_words_in_one_style_are_sent_unbroken():
    assert b"GAME OVER" in Renderer(Look()).render(frame_with((3, 3, "GAME OVER", "bold red")))


def test_forgetting_sends_the_whole_frame_again():
    renderer, frame = Renderer(Look()), frame_with((0, 0, "hello"))
    first = renderer.render(frame)
    renderer.forget()
    assert renderer.render(frame) == first


def test_a_programs_text_cannot_carry_an_escape_sequence():
    assert str(frame_with((0, 0, "a\x1b[2J\x9b\n漢e\u0301"))) == "a?[2J???e?"


def test_an_unknown_style_is_named():
    with pytest.raises(ValueError, match="purple"):
        cell("x", "bold purple")
