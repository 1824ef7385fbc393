"""High scores."""

from pathlib import Path


class Scores:
    def __init__(self, data_dir: Path | None = None) -> None:
        self._data_dir = data_dir
