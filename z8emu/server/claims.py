"""Keeps two servers from taking the same link or control socket."""

import contextlib
import errno
import hashlib
import socket
import sys
from collections.abc import Iterator
from pathlib import Path

from z8emu.errors import Z8Error


class InUse(Z8Error):
    """Another running program has this name."""


@contextlib.contextmanager
def claimed(path: Path) -> Iterator[None]:
    """Hold a name against other servers. An abstract socket needs no file, and dies with us."""
    if sys.platform != "linux":
        yield
        return
    digest = hashlib.sha256(bytes(path.parent.resolve() / path.name)).hexdigest()
    with socket.socket(socket.AF_UNIX) as lock:
        try:
            lock.bind(f"\0z8emu-{digest}")
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise
            raise InUse(f"{path} is in use by another server") from None
        yield
