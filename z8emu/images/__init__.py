"""Firmware images, and the formats that they come in: ZDS II's `.lod` and Intel HEX."""

from z8emu.images.image import FLASH_SIZE, Image, Line, Symbol, blank_image

__all__ = ["FLASH_SIZE", "Image", "Line", "Symbol", "blank_image"]
