"""Each test runs a pytest of its own, which must find the plugin by its entry point."""

import subprocess
import sys

FIRMWARE = """
        VECTOR  RESET = start
start:  JR      start
"""


def run_pytest(folder, tests, *options):
    (folder / "test_mine.py").write_text("import pytest\n" + tests)
    command = [sys.executable, "-m", "pytest", "--strict-markers", folder, *options]
    return subprocess.run(command, cwd=folder.parent, capture_output=True, text=True)


def test_the_nearest_marker_or_parameter_chooses_the_program(tmp_path):
    (tmp_path / "idle.asm").write_text(FIRMWARE)
    tests = """
from z8emu import Board
pytestmark = pytest.mark.board("gwardar", baud=9600)

def test_module_marker_and_default_seed(board):
    twin = Board("gwardar", seed=1, baud=9600)
    for each in (board, twin):
        each.press("middle")
        each.run(2)
    assert board.read() == twin.read()

@pytest.mark.board("idle.asm")
def test_file_beside_the_test(board):
    assert board.firmware

@pytest.mark.parametrize("board", ["demo", "idle.asm"], indirect=True)
def test_parameter(board):
    assert board.firmware and board.time == 0
"""
    done = run_pytest(tmp_path, tests)
    assert "4 passed" in done.stdout, done.stdout


def test_the_command_line_overrides_the_configuration_file(tmp_path):
    (tmp_path / "pytest.ini").write_text("[pytest]\nz8emu_program = gwardar\n")
    tests = "def test_title(board):\n    board.expect('Bounce the snake')\n"
    assert run_pytest(tmp_path, tests).returncode == 0
    assert run_pytest(tmp_path, tests, "--z8emu-program=demo").returncode == 1


def test_any_failure_shows_the_screen_and_the_leds_once(tmp_path):
    tests = """
pytestmark = pytest.mark.board("gwardar")

def test_assertion(board):
    board.run(1)
    assert board.time == 0

def test_wait(board):
    board.expect("[absent]")
"""
    output = run_pytest(tmp_path, tests, "-rN").stdout
    assert output.count("Bounce the snake") == output.count("The marquee, reading") == 2
    assert "'[absent]' did not appear" in output
    assert "\x1b" not in output


def test_loading_the_plugin_imports_nothing_slow():
    script = "import sys, z8emu.scripting.pytest_plugin; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"pexpect", "pyte", "serial", "click", "z8emu.firmware"} & set(loaded)
