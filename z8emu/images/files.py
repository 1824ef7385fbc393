"""Reading and writing the files that firmware comes in."""

import contextlib
import os
import sys
from pathlib import Path

from z8emu.errors import ImageError, Z8Error

# A full flash with debug information makes a .lod of about 1 MB.
SIZE_LIMIT = 4 << 20


def read_file(path: Path) -> bytes:
    try:
        if path.exists() and not path.is_file():  # opening a pipe could wait for ever
            raise ImageError(f"{path} is not a regular file")
        with path.open("rb") as file:
            data = file.read(SIZE_LIMIT + 1)
    except OSError as error:
        raise ImageError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > SIZE_LIMIT:
        raise ImageError(f"{path} is over {SIZE_LIMIT >> 20} MB, too large for 64 KB of flash")
    if not data:
        raise ImageError(f"{path} is empty")
    return data


def as_text(data: bytes) -> str:
    """Decode so that bytes which are not UTF-8 survive, and every line ends in a newline."""
    text = data.decode("utf-8-sig", "surrogateescape").rstrip("\x1a")  # DOS pads with Ctrl-Z
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_atomically(path: Path, data: bytes) -> None:
    """Replace a file in one step. After an OSError it is as it was."""
    draft = path.with_name(f"{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def write_output(path: Path, text: str, source: Path) -> None:
    """Write what was made from `source`. The path `-` is standard output."""
    if str(path) == "-":
        sys.stdout.write(text)
        return
    try:
        if path.exists() and path.samefile(source):
            raise Z8Error(f"{path} is the input; name another file with -o")
        if path.exists() and not path.is_file():  # such as /dev/stdout
            path.write_text(text, encoding="utf-8")
        else:
            write_atomically(path.resolve(), text.encode())
    except OSError as error:
        raise Z8Error(f"cannot write {path}: {error.strerror}") from None
