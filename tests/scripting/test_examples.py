import os
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
LAST_WORDS = {
    "plain_pexpect.py": "Started a game and paused it.",
    "pyserial_fdspawn.py": "It is still going.\nThe server has gone.",
    "watch_the_screen.py": "PAUSED",
    "test_with_the_fixture.py": "3 passed",
}


@pytest.mark.parametrize("example", sorted(path.name for path in EXAMPLES.glob("*.py")))
def test_the_example_runs(example, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    runner = ["-m", "pytest", "-p", "no:cacheprovider"] if example.startswith("test_") else []
    command = [sys.executable, *runner, EXAMPLES / example]
    assert LAST_WORDS[example] in subprocess.check_output(command, cwd=tmp_path, text=True)
