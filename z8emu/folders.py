"""Where z8emu keeps things on disk."""

import os
from pathlib import Path

from z8emu.errors import Z8Error


def data_folder() -> Path:
    """For high scores, levels and what firmware writes to flash."""
    import platformdirs

    return platformdirs.user_data_path("z8emu")


def runtime_folder() -> Path:
    """For the default pty link and control socket. Only its owner can enter it."""
    name = "z8emu" if (base := os.environ.get("XDG_RUNTIME_DIR")) else f"z8emu-{os.getuid()}"
    folder = Path(base or "/tmp", name)
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        status = folder.lstat()
    except OSError as error:
        raise Z8Error(f"cannot make the folder {folder}: {error.strerror}") from None
    if status.st_uid != os.getuid() or status.st_mode & 0o077:
        raise Z8Error(f"{folder} is not private to you; remove it, or set XDG_RUNTIME_DIR")
    return folder


def default_control_socket() -> Path:
    return runtime_folder() / "control"
