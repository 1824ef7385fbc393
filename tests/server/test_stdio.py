import json
import subprocess

from tests.server.harness import (
    ECHO,
    EVERY_BYTE,
    PROBE,
    Z8EMU,
    Client,
    z8emu,
)


def test_a_pipe_carries_firmwares_bytes_and_nothing_else():
    result = z8emu("serve", ECHO, "--stdio", input=EVERY_BYTE * 20, text=False)
    assert (result.returncode, result.stdout) == (0, b"\xc9>" + EVERY_BYTE * 20)


def test_input_can_be_a_plain_file(tmp_path):
    (tmp_path / "keys").write_bytes(b"abc")
    with (tmp_path / "keys").open("rb") as keys:
        assert z8emu("serve", ECHO, "--stdio", stdin=keys, text=False).stdout == b"\xc9>abc"


def test_a_reader_that_goes_away_ends_the_server_quietly():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*Z8EMU, "serve", PROBE, "--stdio"], **pipes) as server:
        server.stdout.read(1)
        server.stdout.close()
        assert server.wait(20) == 0
        assert b"Traceback" not in server.stderr.read()


def test_a_crash_ends_it_with_the_programs_traceback():
    result = z8emu("serve", PROBE, "--stdio", input="!")
    assert result.returncode == 3
    assert "asked to crash" in result.stderr


def test_a_recording_stores_its_size_and_replays_to_the_same_screen(serve, link, tmp_path):
    cast = tmp_path / "game.cast"
    server = serve(PROBE, "--pty", link, "--record", cast)
    with Client.open(link) as client:
        client.send(b"k")
        client.expect("keys=[k]")
        client.until(lambda: "k]" in cast.read_text())
    server.stop()
    header, *events = map(json.loads, cast.read_text().splitlines())
    assert header == {"version": 2, "width": 65, "height": 24}
    assert [time for time, _, _ in events] == sorted(time for time, _, _ in events)
    replay = Client(None).screen
    replay.feed("".join(text for _, _, text in events).encode())
    assert "keys=[k]" in replay.text
    assert "exists already" in z8emu("serve", PROBE, "--record", cast).stderr
