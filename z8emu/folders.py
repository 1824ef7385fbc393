"""Where z8emu keeps things on disk."""

from pathlib import Path


def data_folder() -> Path:
    """For high scores, levels and what firmware writes to flash."""
    import platformdirs

    return platformdirs.user_data_path("z8emu")
