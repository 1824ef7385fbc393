"""What the benchmarks share: a real server, and readings of a process."""

import contextlib
import os
import tempfile
import time
from pathlib import Path

from tests.server.harness import Server


@contextlib.contextmanager
def served(*arguments, **options):
    """A server whose files are all temporary. "LINK" stands for a pty's path, `server.link`."""
    with tempfile.TemporaryDirectory() as folder:
        link = Path(folder, "tty")
        arguments = [link if argument == "LINK" else argument for argument in arguments]
        with Server(folder, *arguments, "--data-dir", folder, **options) as server:
            server.link = link
            yield server


def cpu_seconds(pid):
    threads = Path(f"/proc/{pid}/task").iterdir()
    return sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads) / 1e9


def cpu_share(pid, work):
    """The part of one core that a process uses while `work` runs."""
    used, start = cpu_seconds(pid), time.monotonic()
    work()
    return (cpu_seconds(pid) - used) / (time.monotonic() - start)


def resident_kb(pid):
    return (
        int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") // 1024
    )


def percentile(values, share):
    return sorted(values)[min(len(values) - 1, int(share * len(values)))]
