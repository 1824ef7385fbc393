"""Cells, frames, and the renderer that turns them into bytes for a terminal."""
