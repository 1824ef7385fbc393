"""The example firmware, which commands know as `demo`."""

from pathlib import Path

DEMO = Path(__file__).with_name("demo.asm")


def image_path(name: str) -> Path:
    return DEMO if name == "demo" else Path(name)
