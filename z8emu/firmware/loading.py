"""From a file of any kind to an image."""

from pathlib import Path

from z8emu.errors import ImageError
from z8emu.images.files import as_text, read_file
from z8emu.images.image import Image

SUFFIXES = (".lod", ".hex", ".ihx", ".asm")


def load_image(path: str | Path, *, otherwise: str = "") -> Image:
    """Read and check a whole firmware file. Raises ImageError, which names the fault.

    The suffix gives the format. `otherwise` stands in for one that is not known.
    """
    path = Path(path)
    suffix = path.suffix.lower() if path.suffix.lower() in SUFFIXES else otherwise
    if not suffix:
        raise ImageError(f"{path} is not firmware: its name must end in .lod, .hex or .asm")
    data = read_file(path)
    # Each reader is imported only when needed, which keeps start-up short.
    if suffix == ".asm":
        from z8emu.assembler import assemble

        return assemble(as_text(data), path)
    try:
        if suffix == ".lod":
            from z8emu.images.lod import read_lod

            return read_lod(data)
        from z8emu.images.intel_hex import read_hex

        return read_hex(as_text(data))
    except ImageError as error:
        raise ImageError(f"{path}: {error}") from None
